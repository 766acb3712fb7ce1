"""What every engine's client is, and the paging that they share."""

from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass
from importlib import import_module
from typing import Protocol, cast

from peirce_contracts.documents import Document
from peirce_contracts.settings.base import ENGINES
from peirce_sources.search.queries import Groups, parse
from peirce_sources.search.results import Hits
from peirce_sources.search.session import Endpoint, SearchError, Session, open_session


@dataclass(frozen=True)
class Query:
    groups: Groups
    results: int
    full_texts: int


@dataclass(frozen=True)
class Page:
    documents: Sequence[Document]
    total: int | None


class Engine(Protocol):
    """A module of this package. `pages` goes on until it is closed or the results end."""

    ENDPOINT: Endpoint
    pages: Callable[[Session, Query], AsyncGenerator[Page, None]]


async def search(
    name: str, query: str, results: int, full_texts: int = 0
) -> tuple[Hits, SearchError | None]:
    """The hits, and the failure if one cut them short."""
    if name not in ENGINES:
        text = f"This service has no search engine named {name!r}, and needs to be upgraded"
        return Hits(), SearchError("unknown_engine", text)
    engine = cast(Engine, import_module(f"peirce_sources.search.{name}"))
    found: dict[str, Document] = {}
    total, problem, title = None, None, engine.ENDPOINT.title
    try:
        async with (
            open_session(engine.ENDPOINT) as session,
            aclosing(engine.pages(session, Query(parse(query), results, full_texts))) as pages,
        ):
            async for page in pages:
                before, total = len(found), page.total
                found |= {d.key: d for d in page.documents if d.text and d.key not in found}
                # A cursor that repeats its page would never end.
                if len(found) >= results or len(found) == before:
                    break
        if not found and total:
            raise SearchError("bad_reply", f"{title} counts {total:,} results but sent none")
    except SearchError as error:
        problem = error
    except (ValueError, LookupError, TypeError, AttributeError):
        problem = SearchError("bad_reply", f"{title} sent results in a form that can't be read")
    return Hits(documents=tuple(found.values())[:results], total=total), problem
