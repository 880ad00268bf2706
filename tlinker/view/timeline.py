"""A document's events and times as rows on axes. The page and the terminal both draw these."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from tlinker.checks.cycles import cycles_of
from tlinker.relations.endpoints import Endpoints
from tlinker.relations.labels import START, TIMEML, LabelSet, Triple
from tlinker.times.calendar import Dated, calendar_links
from tlinker.tml_io.document import Document
from tlinker.view.layout import Axis, Bar, axes_of

_WEIGHTS = {"event": 2, "time": 1, "DCT": 1_000_000}
_DATE_WEIGHT = 3
_PARTS = ("START", "MID", "END")


class Row(NamedTuple):
    """Mentions of one date share a row. Events with certain starts have a `number`, the same for equal starts."""

    names: list[str]
    bar: Bar
    number: int | None


class Thread(NamedTuple):
    """Rows that share an axis: those whose starts are in a certain order, and the others."""

    length: int
    ordered: list[Row]
    loose: list[Row]

    @property
    def rows(self) -> list[Row]:
        return self.ordered + self.loose


class _Whole(NamedTuple):
    """The July of "late July", which has a place on the calendar and no row."""

    part: Hashable


class Timeline:
    """From the links that are on no contradictory cycle, and then from the values of the linked times."""

    def __init__(self, document: Document, labels: LabelSet) -> None:
        self._document = document
        self.names = sorted([*document.instances, *document.times], key=lambda name: document.mention_of(name).begin)
        self.cycles = list(cycles_of(document, labels))
        doubted = {link.position for cycle in self.cycles for link in cycle}
        self.drawn = {
            link.position: link.triple
            for link in document.links
            if document.resolves(link) and link.position not in doubted and link.label in labels.conditions
        }
        links = self.drawn.values()
        linked = {end for link in links for end in (link.source, link.target)}
        shown = [name for name in self.names if name in linked or document.anchor_kind(name) == "DCT"]
        dates = [date for name in shown if name in document.times and (date := self._date(name)).span]
        dates = dates if labels is TIMEML else []
        self.endpoints = Endpoints(self.names, [*links, *_calendar(dates)], labels)
        self._ranks = {point: rank for rank, point in enumerate(self.endpoints.in_order({}))}
        weights: dict[Hashable, int] = {name: _WEIGHTS[document.anchor_kind(name)] for name in shown}
        weights |= {
            date.name: _DATE_WEIGHT for date in dates if not date.is_document_time and date.name in self.endpoints.of
        }
        threads = (thread for axis in axes_of(self.endpoints, weights) if len((thread := self._thread(axis)).rows) > 1)
        self.threads = sorted(threads, key=lambda thread: -len(thread.rows))
        placed = {name for thread in self.threads for row in thread.rows for name in row.names}
        self.unplaced = [name for name in self.names if name in document.instances and name not in placed]

    def _date(self, name: str) -> Dated:
        attributes = self._document.times[name].attributes
        value, kind, mod = (attributes.get(each, "").strip().upper() for each in ("value", "type", "mod"))
        if self._document.anchor_kind(name) == "DCT":
            return Dated(name, value, None, None, True)
        return (
            Dated(_Whole(name), value, kind or None, None, False)
            if mod in _PARTS
            else Dated(name, value, kind or None, mod, False)
        )

    def _thread(self, axis: Axis) -> Thread:
        document = self._document
        alike: dict[Hashable, list[str]] = {}
        for name in (name for name in axis.bars if isinstance(name, str)):
            value = document.anchor_kind(name) == "time" and document.times[name].attributes.get("value")
            alike.setdefault((value, self.endpoints.of[name]) if value else name, []).append(name)
        rows = [Row(names, axis.bars[names[0]], None) for names in alike.values()]
        rows.sort(key=lambda row: (*row.bar[:2], self._ranks[self.endpoints.of[row.names[0]][START]]))
        numbers: dict[int, int] = {}
        ordered = [
            row._replace(number=numbers.setdefault(row.bar.latest_start, len(numbers) + 1))
            if row.names[0] in document.instances
            else row
            for row in rows
            if row.bar.has_certain_start
        ]
        return Thread(axis.length, ordered, [row for row in rows if not row.bar.has_certain_start])


def _calendar(dates: Sequence[Dated]) -> Iterator[Triple]:
    yield from (Triple(date.name.part, "IS_INCLUDED", date.name) for date in dates if isinstance(date.name, _Whole))
    yield from calendar_links(dates)
    for now in (date for date in dates if date.is_document_time):
        yield from (
            Triple(now.name, "IS_INCLUDED", day.name) for day in dates if day is not now and day.span == now.span
        )
