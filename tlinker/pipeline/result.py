"""What a pipeline returns for one document."""

import json
from dataclasses import dataclass, replace
from datetime import date
from os import PathLike
from pathlib import Path
from typing import Any

from cassis import Cas

from tlinker.relations.labels import UNLABELLED
from tlinker.times.values import days_of
from tlinker.tml_io import outputs
from tlinker.tml_io.cas import shortcomings
from tlinker.tml_io.document import Document, Format, Link
from tlinker.tml_io.folders import format_of, names_page
from tlinker.typesystem.cas import Annotation, Type, is_a, select
from tlinker.typesystem.links import label_set_of


@dataclass(frozen=True)
class Entity:
    """An event instance or a time. `kind` is event, time or DCT; `value` is a time's TIMEX3 value."""

    id: str
    kind: str
    text: str
    begin: int
    end: int
    value: str | None

    @property
    def first_day(self) -> date | None:
        """Of a time whose value has a place on the calendar."""
        return days[0] if (days := days_of(self.value or "")) else None

    @property
    def last_day(self) -> date | None:
        return days[1] if (days := days_of(self.value or "")) else None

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
        remarks = (f"{self._document.place}: {remark.message}" for remark in select(self.cas, Type.REMARK))
        return [*self._document.warnings, *shortcomings(self._document), *remarks]

    def to_timeml(self) -> bytes:
        """If the input was TimeML, that byte for byte but for the `relType` values."""
        return written(self._document, self.cas, "tml")

    def to_record(self) -> dict[str, Any]:
        """What would be its line of JSON Lines: text, entities, links with confidences, and the timeline."""
        return dict(json.loads(written(self._document, self.cas, "jsonl")))

    def to_html(self) -> str:
        """The page of `tlinker view`, with what each annotator thought."""
        from tlinker.view import page, sheet, workings

        name = self._document.name.strip("<>")
        return page.page_of(
            name, [sheet.Sheet(name, self._labelled(), label_set_of(self.cas), workings.workings_in(self.cas))]
        )

    def write(self, path: str | PathLike[str]) -> None:
        """Write it whole or not at all, in the format that the name says. The input file itself is refused."""
        path = Path(path)
        content = self.to_html().encode() if names_page(path) else written(self._document, self.cas, format_of(path))
        outputs.save(path, content, self._input)

    def __str__(self) -> str:
        """A short timeline."""
        from tlinker.view.terminal import as_text

        return as_text(self._labelled(), label_set_of(self.cas))

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        from tlinker.view.page import framed

        return framed(self.to_html())

    def _labelled(self) -> Document:
        return replace(self._document, links=labelled_links(self._document, self.cas))


def labelled_links(document: Document, cas: Cas) -> list[Link]:
    """The document's links with the CAS's labels. One that was kept or not read is the very same object."""
    links = list(document.links)
    for link in select(cas, Type.LINK):
        if not link.keptType:
            label = link.relationType or UNLABELLED
            confidence = None if link.confidence is None else round(link.confidence, 4)
            links[link.position] = links[link.position]._replace(label=label, confidence=confidence)
    return links


def written(document: Document, cas: Cas, to: Format) -> bytes:
    return outputs.written(document, labelled_links(document, cas), to, label_set_of(cas), cas)


def _entity(anchor: Annotation) -> Entity:
    kind = "event" if is_a(anchor, Type.INSTANCE) else "DCT" if is_a(anchor, Type.DOCUMENT_TIME) else "time"
    value = None if kind == "event" else anchor.value
    return Entity(anchor.id, kind, anchor.get_covered_text(), anchor.begin, anchor.end, value)
