"""The links that follow from times' values alone."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from tlinker.relations.labels import Triple
from tlinker.times.values import Span, compare_spans, span_of, zones_of


class Dated(NamedTuple):
    name: Hashable
    value: str
    type: str | None
    mod: str | None
    is_document_time: bool

    @property
    def span(self) -> Span | None:
        """None also for "early 2012" and "before 2012", which have the value 2012."""
        is_exact = self.is_document_time or (not self.mod and self.type in (None, "DATE", "TIME"))
        return span_of(self.value) if is_exact else None


def calendar_links(times: Sequence[Dated]) -> Iterator[Triple]:
    """Enough links to entail all that the values settle, without one for each pair."""
    if len(zones_of(time.value for time in times)) > 1:
        times = [time for time in times if not zones_of([time.value])]
    by_span: dict[Span, Hashable] = {}
    for time in times:
        if not time.is_document_time and time.span and by_span.setdefault(time.span, time.name) != time.name:
            yield Triple(by_span[time.span], "SIMULTANEOUS", time.name)
    for now in (time for time in times if time.is_document_time):
        # A document is written at some moment of its day: what happened "today" may be over, or still to come.
        for span, name in by_span.items():
            if now.span and (label := compare_spans(span, now.span)) in ("BEFORE", "AFTER", "INCLUDES"):
                yield Triple(name, str(label), now.name)
    recent: list[Span] = []
    for span in sorted(sorted(by_span, key=lambda each: each.end, reverse=True), key=lambda each: each.start):
        # What ended before the start of another that is over as well is ordered through that one.
        horizon = max((other.start for other in recent if other.end <= span.start), default=None)
        recent = [other for other in recent if horizon is None or other.end > horizon]
        for other in recent:
            if label := compare_spans(other, span):
                yield Triple(by_span[other], label, by_span[span])
        recent.append(span)
