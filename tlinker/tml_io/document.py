"""What a TimeML file says, as plain data. Every dialect is read into this one shape."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from tlinker.relations.labels import LinkKind, link_kind


@dataclass(eq=False, slots=True)
class Mention:
    """An EVENT, TIMEX3 or SIGNAL. Offsets count code points of the text; outside TEXT both are 0."""

    id: str
    attributes: Mapping[str, str]
    in_text: bool
    begin: int = 0
    end: int = 0


@dataclass(eq=False, slots=True)
class Instance:
    id: str
    event: Mention
    attributes: Mapping[str, str]


class Link(NamedTuple):
    """A TLINK, whose ends are ids of instances or times. `position` counts the file's TLINKs from 0."""

    position: int
    id: str | None
    source: str
    target: str
    label: str
    signal: str | None


@dataclass(eq=False)
class Document:
    path: Path
    content: bytes = field(repr=False)
    text: str = ""
    document_time: Mention | None = None
    events: dict[str, Mention] = field(default_factory=dict)
    times: dict[str, Mention] = field(default_factory=dict)
    signals: dict[str, Mention] = field(default_factory=dict)
    instances: dict[str, Instance] = field(default_factory=dict)
    links: list[Link] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def defines(self, anchor_id: str) -> bool:
        return anchor_id in self.instances or anchor_id in self.times

    def resolves(self, link: Link) -> bool:
        return self.defines(link.source) and self.defines(link.target)

    def kind_of(self, link: Link) -> LinkKind:
        involves_dct = self.document_time is not None and self.document_time.id in (link.source, link.target)
        return link_kind((link.source not in self.times) + (link.target not in self.times), involves_dct)
