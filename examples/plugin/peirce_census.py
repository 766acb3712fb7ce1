"""A seventh service: once a run's sources are read, it says how recent they are."""

from collections.abc import Sequence

from peirce.plugin import Event, Reply, Service, Stage, State, Task, in_jobs, library


class CensusTaken(Event):
    type = "peirce.census.taken"

    sources: int
    newest_year: int | None


def take_census(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    rows = [row for row in library(state).rows if row.status == "read"]
    years = [row.year for row in rows if row.year]
    return [CensusTaken(sources=len(rows), newest_year=max(years, default=None))]


service = Service(
    "census",
    [Stage(name="census", after=in_jobs(verify=["library"]), decide=take_census, announces=False)],
    wakes_on=["peirce.stage.finished"],
)
