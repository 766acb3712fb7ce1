"""Asks two registries about retractions, since each misses some that the other has."""

import asyncio
from collections.abc import Sequence

from peirce_contracts.documents import Standing, gravest
from peirce_sources.search import crossref, openalex
from peirce_sources.search.results import Standings
from peirce_sources.search.session import Endpoint, SearchError, open_session


async def look_up(dois: Sequence[str]) -> Standings:
    """A paper is `clear` only if neither look-up failed: silence is not a clean record."""
    answers = await asyncio.gather(_ask(crossref.ENDPOINT, dois), _ask(openalex.ENDPOINT, dois))
    standings: dict[str, Standing] = {}
    for doi in dois:
        standing = gravest(found[doi] for found, _ in answers if doi in found)
        unheard = any(problem and doi not in found for found, problem in answers)
        if standing != "unchecked" and not (standing == "clear" and unheard):
            standings[doi] = standing
    return Standings(standings=standings, problems=tuple(p for _, p in answers if p))


async def _ask(endpoint: Endpoint, dois: Sequence[str]) -> tuple[dict[str, Standing], str | None]:
    found: dict[str, Standing] = {}
    try:
        async with open_session(endpoint) as session:
            if endpoint is openalex.ENDPOINT:
                found = await openalex.standings(session, dois)
            else:
                async for doi, standing in crossref.standings(session, dois):
                    found[doi] = standing
    except SearchError as error:
        return found, str(error)
    except (ValueError, LookupError, TypeError, AttributeError):
        return found, f"{endpoint.title} sent results in a form that can't be read"
    return found, None
