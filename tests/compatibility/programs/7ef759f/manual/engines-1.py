from typing import Literal

from pydantic import BaseModel

from peirce_models.ask import Prompt, evidence


class Relevance(BaseModel):
    relevant: Literal["yes", "no"]
    quote: str


SCREEN = Prompt("my_service", "screen", Relevance, max_tokens=2000)


def request(model, document):
    source = evidence(document.abstract, id="S1")
    return SCREEN.ask(model=model, sources=(document.id,), source=source)
