"""An outside service that keeps its sources' text everywhere it can, and never says whose it is.

It has the release's imports, so that the release can run it too.
"""

from peirce_contracts.calls import Reply
from peirce_contracts.event import Event
from peirce_contracts.events.runs import Note
from peirce_runtime.requests import Request
from peirce_runtime.service import Service, Stage, in_jobs
from peirce_views.library import library


class Clipped(Event):
    type = "peirce.clip.made"
    content: Note | None = None


class Echo(Request):
    kind = "echo"
    text: str

    async def perform(self, context):
        await context.cache({self.digest(): (f"cached: {self.text}".encode(), ())})
        return Reply(value=f"recorded: {self.text}")


def clip(state, task):
    return Echo(text=" ".join(source.document.text for source in library(state).usable.values()))


def keep(state, task, reply):
    return [Clipped(content=Note(text=f"clipped, {reply.value}"))]


AFTER = in_jobs(synthesize=["library"])
CLIP = Stage(name="clip", after=AFTER, request=clip, decide=keep)
GREET = Stage(name="greet", after=AFTER, request=lambda *_: Echo(text="hello"), decide=keep)
service = Service("clipper", [CLIP, GREET])
