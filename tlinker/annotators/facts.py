"""What a document's labels must agree with: those that the user keeps, and the calendar."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cassis import Cas

from tlinker.relations.closure import Closure, Verdict
from tlinker.relations.labels import TIMEML, LabelSet, Triple
from tlinker.times.values import Span, compare_spans, span_of, zones_of
from tlinker.typesystem.cas import Annotation, Type, add, is_a, select
from tlinker.typesystem.links import label_set_of


class Facts(NamedTuple):
    """Consistent links between `xmiID`s."""

    kept: list[Triple]
    dated: list[Triple]


def facts_of(cas: Cas, time_values: bool) -> Facts:
    """A kept label outranks a time value, and an earlier one a later one. What is outranked is remarked on."""
    labels = label_set_of(cas)
    closure = Closure(labels)
    kept: list[Annotation] = []
    for link in select(cas, Type.LINK):
        if link.keptType in labels.conditions:
            if closure.add(_triple(link)) is Verdict.REJECTED:
                add(cas, Type.REMARK, message=_contradiction([link, *kept], labels))
            else:
                kept.append(link)
    verdicts = {fact: closure.add(fact) for fact in (_calendar(cas) if time_values and labels is TIMEML else ())}
    if overruled := [fact for fact, verdict in verdicts.items() if verdict is Verdict.REJECTED]:
        times = {time.xmiID: f"{time.id} ({time.value})" for time in select(cas, Type.TIME)}
        source, label, target = overruled[0]
        message = (
            f"by their values {times[source]} {label} {times[target]}, but the kept labels say otherwise, and stay."
        )
        add(cas, Type.REMARK, message=message)
    return Facts([*map(_triple, kept)], [fact for fact, verdict in verdicts.items() if verdict is Verdict.ADDED])


def _triple(link: Annotation) -> Triple:
    return Triple(link.source.xmiID, link.keptType, link.target.xmiID)


def _contradiction(links: Sequence[Annotation], labels: LabelSet) -> str:
    from tlinker.models.timelines.cycles import contradictions

    numbers = min(
        (sorted({step.link for step in cycle}) for cycle in contradictions([*map(_triple, links)], labels)), key=len
    )
    cycle = sorted((links[number] for number in numbers), key=lambda link: link.position)
    return (
        f"no timeline fits these labels: {'; '.join(map(_described, cycle))}. They stay as they are, and "
        f"new labels are not held to {_name(links[0])}. Correct one of them."
    )


def _described(link: Annotation) -> str:
    source, target = (
        f'"{words}"' if (words := " ".join(end.get_covered_text().split())) else end.id
        for end in (link.source, link.target)
    )
    return f"{_name(link)} {source} {link.keptType} {target}"


def _name(link: Annotation) -> str:
    return str(link.id or f"TLINK {link.position + 1}")


def _calendar(cas: Cas) -> Iterator[Triple]:
    """Enough links between times to entail all that their values settle, without one for each pair."""
    by_span: dict[Span, int] = {}
    times = select(cas, Type.TIME)
    if len(zones_of(time.value or "" for time in times)) > 1:
        times = [time for time in times if not zones_of([time.value or ""])]
    for time in times:
        # "Early 2012" and "before 2012" have the value 2012 too.
        is_exact = is_a(time, Type.TIME) and not time.mod and time.timeType in (None, "DATE", "TIME")
        if is_exact and (span := span_of(time.value or "")) and by_span.setdefault(span, time.xmiID) != time.xmiID:
            yield Triple(by_span[span], "SIMULTANEOUS", time.xmiID)
    for now in (time for time in times if is_a(time, Type.DOCUMENT_TIME)):
        # A document is written at some moment of its day: what happened "today" may be over, or still to come.
        for span, time_id in by_span.items() if (day := span_of(now.value or "")) else ():
            if day and (label := compare_spans(span, day)) in ("BEFORE", "AFTER", "INCLUDES"):
                yield Triple(time_id, str(label), now.xmiID)
    recent: list[Span] = []
    for span in sorted(sorted(by_span, key=lambda each: each.end, reverse=True), key=lambda each: each.start):
        # What ended before the start of another that is over as well is ordered through that one.
        horizon = max((other.start for other in recent if other.end <= span.start), default=None)
        recent = [other for other in recent if horizon is None or other.end > horizon]
        for other in recent:
            if label := compare_spans(other, span):
                yield Triple(by_span[other], label, by_span[span])
        recent.append(span)
