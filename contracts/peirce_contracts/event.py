"""The base of every event, the registry of types, and upcasting."""

from collections.abc import Callable
from typing import Any, ClassVar

from peirce_contracts.errors import NewerFormatError
from peirce_contracts.model import Model

Fields = dict[str, Any]
Upcaster = Callable[[Fields], Fields]

EVENT_TYPES: dict[str, type["Event"]] = {}
_UPCASTERS: dict[tuple[str, int], Upcaster] = {}


class Event(Model):
    """Something that happened, named `peirce.<noun>.<verb>` in the past tense.

    Its fields are `data`: ids, labels and numbers, kept for ever and published. Any text from a
    source, a model or a user goes in one field named `content`, typed `SomeModel | None`. Content
    is stored apart, never published, and None once it has been erased.
    """

    type: ClassVar[str]
    version: ClassVar[int] = 1
    revises: ClassVar[bool] = False
    """Whether it is a new input, which makes a finished run bring itself up to date."""
    folds_content: ClassVar[bool] = True
    """Whether state needs the content. Recorded replies are large, and only replay reads them."""

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        if "type" in cls.__dict__:
            if is_own_type(cls.type) and not cls.__module__.startswith(__package__):
                raise TypeError(f"{cls.__name__} takes the type {cls.type}, which is Peirce's")
            EVENT_TYPES[cls.type] = cls

    def subject(self) -> str:
        """The id of what it is about. State finds the latest event of a type by this."""
        return ""

    def derives_from(self) -> tuple[str, ...]:
        """The sources that `content` derives from. Erasing any of them deletes it."""
        return ()


class AboutSource(Event):
    """An event about one source, whose content goes when that source is erased."""

    source_id: str

    def subject(self) -> str:
        return self.source_id

    def derives_from(self) -> tuple[str, ...]:
        return (self.source_id,)


class Decision(Event):
    """A person's input. A fork copies it under another actor, and keeps the person in `by`."""

    revises = True

    by: str | None = None


class UnknownEvent(Event):
    """An event of a type that this version doesn't know, from a newer service or a plug-in."""

    event_type: str
    data: Fields


def is_own_type(event_type: str) -> bool:
    """Whether Peirce itself defines the type, and not an outside service."""
    return event_type in EVENT_TYPES and EVENT_TYPES[event_type].__module__.startswith(__package__)


def upcaster(event_type: str, from_version: int) -> Callable[[Upcaster], Upcaster]:
    """Register how to read `from_version` as the next version. The log is never rewritten.

    The function gets the event's fields, with `content` among them unless it was erased.
    """

    def register(function: Upcaster) -> Upcaster:
        _UPCASTERS[event_type, from_version] = function
        return function

    return register


def build_event(event_type: str, version: int, fields: Fields) -> Event:
    known = EVENT_TYPES.get(event_type)
    if known is None:
        return UnknownEvent(event_type=event_type, data=fields)
    if version > known.version:
        raise NewerFormatError(
            f"The log holds {event_type} in version {version}, and this Peirce reads up to "
            f"version {known.version}. Upgrade Peirce."
        )
    for step in range(version, known.version):
        fields = _UPCASTERS[event_type, step](dict(fields))
    return known.model_validate(fields)
