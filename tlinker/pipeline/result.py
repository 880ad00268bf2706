"""What a pipeline returns for one document."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from cassis import Cas

from tlinker import atomic
from tlinker.errors import DocumentError
from tlinker.relations.labels import UNLABELLED
from tlinker.tml_io.cas import labels_of, shortcomings
from tlinker.tml_io.document import Document
from tlinker.tml_io.writer import relabelled
from tlinker.typesystem.cas import Annotation, Type, is_a, select


@dataclass(frozen=True)
class Entity:
    """An event instance or a time. `kind` is event, time or DCT; `value` is a time's TIMEX3 value."""

    id: str
    kind: str
    text: str
    begin: int
    end: int
    value: str | None

    def __str__(self) -> str:
        if self.kind == "DCT":
            return f"the document time ({self.value})"
        return f'"{" ".join(self.text.split())}"' if self.text else self.id


@dataclass(frozen=True)
class LabelledLink:
    """`confidence` is the chance that the label, or one that means the same, is right; None if it was kept."""

    id: str | None
    source: Entity
    label: str
    target: Entity
    confidence: float | None = None

    def __str__(self) -> str:
        return f"{self.source} {self.label} {self.target}"


class Result:
    """A labelled document. `cas` holds all that the annotators added."""

    def __init__(self, document: Document, cas: Cas) -> None:
        self._document = document
        self._input = document.path.resolve()
        self.cas = cas

    @property
    def links(self) -> list[LabelledLink]:
        """In the order and direction of the file. A link to an unknown id is left out, and named in `warnings`."""
        return [
            LabelledLink(
                link.id, _entity(link.source), link.relationType or UNLABELLED, _entity(link.target), link.confidence
            )
            for link in select(self.cas, Type.LINK)
        ]

    @property
    def warnings(self) -> list[str]:
        remarks = (f"{self._document.path}: {remark.message}" for remark in select(self.cas, Type.REMARK))
        return [*self._document.warnings, *shortcomings(self._document), *remarks]

    def to_timeml(self) -> bytes:
        """The input, byte for byte but for the `relType` values."""
        return relabelled(self._document, labels_of(self.cas))

    def write(self, path: str | PathLike[str]) -> None:
        """Write the TimeML, whole or not at all. The input file itself is refused."""
        target = Path(path)
        if target.exists() and self._input.exists() and target.samefile(self._input):
            raise DocumentError(f"{target}: this is the input, which is never overwritten. Choose another name.")
        atomic.write_file(target, self.to_timeml())

    def __str__(self) -> str:
        return "\n".join(map(str, self.links))


def _entity(anchor: Annotation) -> Entity:
    kind = "event" if is_a(anchor, Type.INSTANCE) else "DCT" if is_a(anchor, Type.DOCUMENT_TIME) else "time"
    value = None if kind == "event" else anchor.value
    return Entity(anchor.id, kind, anchor.get_covered_text(), anchor.begin, anchor.end, value)
