"""All that an outside service needs to import. docs/consumers.md shows how to write one."""

from peirce_contracts.calls import Failure, Reply, Usage
from peirce_contracts.documents import Document
from peirce_contracts.event import Event, build_event, upcaster
from peirce_contracts.events.runs import Note, warning
from peirce_contracts.model import Model
from peirce_models.ask import Prompt, evidence
from peirce_runtime.requests import Context, Request
from peirce_runtime.service import Service, Stage, Task, in_jobs, once
from peirce_runtime.state import Fact, State, derived
from peirce_views.library import library
from peirce_views.results import result

__all__ = [
    "Context",
    "Document",
    "Event",
    "Fact",
    "Failure",
    "Model",
    "Note",
    "Prompt",
    "Reply",
    "Request",
    "Service",
    "Stage",
    "State",
    "Task",
    "Usage",
    "build_event",
    "derived",
    "evidence",
    "in_jobs",
    "library",
    "once",
    "result",
    "upcaster",
    "warning",
]
