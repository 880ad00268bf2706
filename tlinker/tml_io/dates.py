"""The links that a document's dates imply, for putting it in order."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from tlinker.relations.labels import TIMEML, LabelSet, Triple
from tlinker.times.calendar import Dated, calendar_links
from tlinker.tml_io.document import Document

_PARTS = ("START", "MID", "END")


class Whole(NamedTuple):
    """The July of "late July", which has a place on the calendar and no id."""

    part: Hashable


def date_links(document: Document, labels: LabelSet) -> Iterator[Triple]:
    """Among the document time and the linked times. Unlike the decoder, this puts the first within "today"."""
    linked = {end for link in document.links if link.label in labels.conditions for end in (link.source, link.target)}
    names = [name for name in document.times if name in linked or document.anchor_kind(name) == "DCT"]
    dates = [date for name in names if labels is TIMEML and (date := _date(document, name)).span]
    yield from (Triple(date.name.part, "IS_INCLUDED", date.name) for date in dates if isinstance(date.name, Whole))
    yield from calendar_links(dates)
    for now in (date for date in dates if date.is_document_time):
        today = (day for day in dates if day is not now and day.span == now.span)
        yield from (Triple(now.name, "IS_INCLUDED", day.name) for day in today)


def _date(document: Document, name: str) -> Dated:
    attributes = document.times[name].attributes
    value, kind, mod = (attributes.get(each, "").strip().upper() for each in ("value", "type", "mod"))
    if document.anchor_kind(name) == "DCT":
        return Dated(name, value, None, None, True)
    if mod in _PARTS:
        return Dated(Whole(name), value, kind or None, None, False)
    return Dated(name, value, kind or None, mod, False)
