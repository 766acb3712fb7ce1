"""The table of jobs: each one's stages in order, its settings and its result.

It is data, not an orchestrator. Each service reads its own rows, and starts a stage when the log
shows that the stages before it have finished.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from peirce_contracts.results.discover import DiscoverResult
from peirce_contracts.results.integration import IntegrateResult
from peirce_contracts.results.runs import RunResult
from peirce_contracts.results.synthesize import SynthesizeResult
from peirce_contracts.results.verify import VerifyResult
from peirce_contracts.settings.base import RunSettings, Settings
from peirce_contracts.settings.discover import DiscoverSettings
from peirce_contracts.settings.integration import IntegrationSettings
from peirce_contracts.settings.synthesize import SynthesizeSettings
from peirce_contracts.settings.verify import (
    GraphSettings,
    JudgeSettings,
    ScreenSettings,
    VerdictSettings,
)


@dataclass(frozen=True)
class Row:
    """A stage of a job, the service that owns it, and the stages that it waits for."""

    stage: str
    owner: str
    after: tuple[str, ...] = ()
    only_if_searching: bool = False
    """A run that searches no literature skips the stage, and nothing waits for it."""
    needs: tuple[str, ...] = ()
    """The settings whose values the owner has to know. Other services only pass them on."""


@dataclass(frozen=True)
class Job:
    """A kind of run. A stage waits only for stages above it, so there can be no cycle."""

    rows: tuple[Row, ...]
    settings: tuple[type[Settings], ...] = (RunSettings,)
    result: type[RunResult] = RunResult

    def __post_init__(self) -> None:
        above: set[str] = set()
        for row in self.rows:
            if row.stage in above:
                raise ValueError(f"The stage {row.stage} is listed twice.")
            if missing := sorted(set(row.after) - above):
                raise ValueError(f"{row.stage} waits for {missing[0]}, which is not above it.")
            above.add(row.stage)

    @cached_property
    def stages(self) -> dict[str, Row]:
        return {row.stage: row for row in self.rows}

    @property
    def ends_with(self) -> str:
        """The run is complete when this stage has finished."""
        return self.rows[-1].stage

    @property
    def concluding(self) -> set[str]:
        """The stages that turn judgements into the conclusion."""
        return {self.ends_with, *(row.stage for row in self.rows if row.owner == "verdict")}

    @property
    def takes_sources(self) -> bool:
        return "search" in self.stages


_GATHERING = (
    Row("read", "analyst"),
    Row("queries", "analyst", only_if_searching=True, needs=("search",)),
    Row("search", "analyst", ("queries",), only_if_searching=True),
    Row("retractions", "analyst", ("read", "search"), only_if_searching=True),
    Row("notices", "aggregator", ("read", "search")),
    Row("library", "analyst", ("notices", "retractions")),
)
_INTEGRATING = (
    Row("requirements", "integrator", ("prepare",)),
    Row("compare", "integrator", ("requirements",), needs=("similarity",)),
    Row("dependencies", "integrator", ("compare",)),
    Row("clusters", "integrator", ("dependencies",)),
    Row("theories", "integrator", ("clusters",)),
    Row("coverage", "integrator", ("compare",)),
    Row("integrate", "integrator", ("theories", "coverage")),
)

JOBS = {
    "verify": Job(
        (
            *_GATHERING,
            Row("screen", "analyst", ("library",)),
            Row("judge", "challenger", ("screen",), needs=("judge",)),
            Row("interim_count", "verdict", ("screen",)),
            Row("claims", "analyst", ("judge",)),
            Row("neighbours", "analyst", ("claims",)),
            Row("edges", "challenger", ("neighbours",), needs=("judge",)),
            Row("verdict", "verdict", ("edges",)),
        ),
        (RunSettings, ScreenSettings, JudgeSettings, GraphSettings, VerdictSettings),
        VerifyResult,
    ),
    "discover": Job(
        (
            *_GATHERING,
            Row("analyse", "analyst", ("library",)),
            Row("inspire", "analyst", ("library",)),
            Row("connect", "synthesizer", ("analyse", "inspire")),
            Row("choose", "synthesizer", ("connect",)),
            Row("write", "synthesizer", ("choose",)),
            Row("merge", "synthesizer", ("write",), needs=("similarity",)),
            Row("novelty", "challenger", ("merge",)),
            # Each hypothesis goes through these five at its own pace. `rank` waits for the last.
            Row("prior", "challenger", ("novelty",)),
            Row("challenge", "challenger", ("novelty",)),
            Row("weigh", "challenger", ("novelty",), needs=("judge",)),
            Row("score", "verdict", ("novelty",)),
            Row("refine", "synthesizer", ("novelty",)),
            Row("rank", "verdict", ("novelty",)),
            Row("prepare", "integrator", ("rank",)),
            *_INTEGRATING,
        ),
        (RunSettings, DiscoverSettings, JudgeSettings, IntegrationSettings),
        DiscoverResult,
    ),
    "integrate": Job(
        (
            # It has no sources, so these three finish at once.
            Row("read", "analyst"),
            Row("notices", "aggregator", ("read",)),
            Row("library", "analyst", ("notices",)),
            Row("prepare", "integrator"),
            *_INTEGRATING,
        ),
        (RunSettings, IntegrationSettings),
        IntegrateResult,
    ),
    "synthesize": Job(
        (
            *_GATHERING,
            Row("theses", "analyst", ("library",)),
            Row("topics", "integrator", ("theses",)),
            Row("relate", "challenger", ("topics",)),
            Row("consensus", "verdict", ("relate",)),
            Row("resolve", "verdict", ("consensus",)),
            Row("compose", "synthesizer", ("resolve",)),
            Row("validate", "verdict", ("compose",)),
            Row("remediate", "synthesizer", ("validate",)),
            Row("revalidate", "verdict", ("remediate",)),
        ),
        (RunSettings, SynthesizeSettings),
        SynthesizeResult,
    ),
}
_ANY_OTHER_JOB = Job(_GATHERING)
_OUTSIDE_JOBS = (
    Row("complete", "aggregator"),  # Follows the stage that a run's first event says it ends with.
    Row("carry", "aggregator"),  # Works on the stream of notices.
)


def job_named(name: str) -> Job:
    """A job that the table lacks, as from a newer gateway, still has its sources gathered."""
    return JOBS.get(name, _ANY_OTHER_JOB)


def owners_of(rows: Iterable[Row]) -> dict[str, str]:
    """The service that owns each stage, which must be the same in every job."""
    owners: dict[str, str] = {}
    for row in rows:
        if owners.setdefault(row.stage, row.owner) != row.owner:
            raise ValueError(f"Both {owners[row.stage]} and {row.owner} own {row.stage}.")
    return owners


OWNERS = owners_of([*(row for job in JOBS.values() for row in job.rows), *_OUTSIDE_JOBS])
SERVICES = frozenset(OWNERS.values())
COMMANDER = "gateway"
"""The name under which people's commands are written to the log."""
