"""Crossref: whether a paper has been retracted or corrected."""

from collections.abc import AsyncIterator, Sequence
from typing import Any
from urllib.parse import quote

from peirce_contracts.documents import Standing, gravest
from peirce_sources.search.session import Endpoint, SearchError, Session, contact, json_with

ENDPOINT = Endpoint("crossref", "Crossref", (0.2, 0.2))
_STANDING_FROM: dict[str, Standing] = {
    "retraction": "retracted",
    "withdrawal": "retracted",
    "removal": "retracted",
    "partial_retraction": "corrected",
    "correction": "corrected",
    "corrigendum": "corrected",
    "erratum": "corrected",
}
_WORTH_A_LIST = 6


async def standings(session: Session, dois: Sequence[str]) -> AsyncIterator[tuple[str, Standing]]:
    """A DOI that Crossref doesn't hold is left out."""
    polite = contact("mailto")
    left = [doi for doi in dois if not doi.startswith("10.48550/")]  # arXiv's are never there.
    # A comma in a DOI would be read as the filter's own syntax.
    listed = [doi for doi in left if "," not in doi]
    if len(listed) >= _WORTH_A_LIST:
        params = {"filter": ",".join(f"doi:{doi}" for doi in listed), "rows": str(len(listed))}
        try:
            reply = await session.get("/works", json_with("message", "items"), params | polite)
        except SearchError as error:
            # One malformed DOI makes it refuse the whole list.
            if error.code not in ("refused", "not_found"):
                raise
        else:
            for work in reply["message"]["items"]:
                if (doi := work["DOI"].lower()) in left:
                    left.remove(doi)
                    yield doi, _standing(work)
    for doi in left:
        try:
            path = f"/works/{quote(doi, safe='')}"
            reply = await session.get(path, json_with("message", "DOI"), polite)
        except SearchError as error:
            if error.code != "not_found":
                raise
        else:
            yield doi, _standing(reply["message"])


def _standing(work: dict[str, Any]) -> Standing:
    """`updated-by` is on the paper. `update-to`, on a notice, says nothing of the notice itself."""
    updates = work.get("updated-by") or ()
    return gravest(["clear", *(_STANDING_FROM.get(one.get("type"), "clear") for one in updates)])
