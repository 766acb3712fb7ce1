"""A run as one HTML file. It has no script, and fetches nothing."""

import asyncio
import base64
import hashlib
from importlib.resources import files

import htpy as h
from markupsafe import Markup

from peirce import connect
from peirce_contracts.results.runs import RunResult
from peirce_gateway.reports.text import short
from peirce_gateway.web.views import frame
from peirce_gateway.web.views.scene import Scene, load_scene
from peirce_gateway.web.views.tabs import tabs_of

SHEETS = ("base.css", "views.css", "charts.css")


def report_of(result: RunResult) -> str:
    """A result holds quotes but not their passages, so the log is opened again for those."""

    async def gathered() -> Scene[RunResult]:
        async with connect() as client:
            return await load_scene(client, result)

    return report(asyncio.run(gathered()))


def report(scene: Scene[RunResult]) -> str:
    assets = files("peirce_gateway.web") / "assets"
    style = "".join(assets.joinpath(name).read_text(encoding="utf-8") for name in SHEETS)
    digest = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'sha256-{digest}'; base-uri 'none'; form-action 'none'"
    page = h.html(lang="en")[
        h.head[
            h.meta(charset="utf-8"),
            h.meta(http_equiv="Content-Security-Policy", content=policy),
            h.meta(name="viewport", content="width=device-width, initial-scale=1"),
            h.title[f"{short(frame.about(scene), 120)} · Peirce"],
            h.style[Markup(style)],
        ],
        h.body[
            h.header(".masthead")[h.span(".wordmark")["Peirce"], h.span(".muted")["Report"]],
            h.main(".report")[
                frame.heading(scene),
                frame.notes(scene),
                frame.headline(scene),
                [tab.draw(scene) for tab in tabs_of(scene.result).values() if tab.in_report],
                frame.footer(scene),
            ],
        ],
    ]
    return f"{page}\n"
