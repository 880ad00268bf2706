"""What is wrong with a document: its ids, labels and dates, and the contradictions among its links."""

from collections.abc import Iterator, Sequence

from tlinker.models.timelines.cycles import contradictions
from tlinker.relations.labels import NO_LABEL, LabelSet, Triple
from tlinker.times.values import is_impossible, span_of
from tlinker.tml_io.document import Document, Link, Problem

_REFERENCES = (
    "anchorTimeID beginPoint endPoint signalID eventInstanceID relatedToEventInstance subordinatedEventInstance".split()
)
_FORWARDS = ("BEFORE", "IBEFORE")
_PHRASES = {
    "IBEFORE": "just before",
    "IAFTER": "just after",
    "IS_INCLUDED": "within",
    "IDENTITY": "is",
    **dict.fromkeys(("SIMULTANEOUS", "DURING", "DURING_INV"), "at the same time as"),
}


def problems_of(document: Document, labels: LabelSet) -> list[Problem]:
    checks = (
        _repeated_link_ids,
        _dangling_references,
        _unknown_labels,
        _impossible_dates,
        _self_links,
        _contradictions,
    )
    return sorted([*document.problems, *(problem for check in checks for problem in check(document, labels))])


def _repeated_link_ids(document: Document, _: LabelSet) -> Iterator[Problem]:
    seen = set()
    others = [(extra.line, extra.attributes.get("lid", "")) for extra in document.extras]
    for line, name in sorted([*((link.line, link.id or "") for link in document.links), *others]):
        if name and name in seen:
            yield Problem(line, "repeated-id", f"the id {name} is used twice. Change one.")
        seen.add(name)


def _dangling_references(document: Document, _: LabelSet) -> Iterator[Problem]:
    """Those that nothing else reads. The reader has noted the ends of TLINKs."""
    references = [(link.line, link.signal or "") for link in document.links]
    holders = [(time.line, time.attributes) for time in document.times.values()]
    for line, attributes in holders + [(extra.line, extra.attributes) for extra in document.extras]:
        references += ((line, attributes.get(name, "")) for name in _REFERENCES)
    for line, name in references:
        if name and not (document.defines(name) or name in document.signals or name in document.events):
            yield Problem(line, "dangling-id", f"{name} is named here, but not defined.")


def _unknown_labels(document: Document, labels: LabelSet) -> Iterator[Problem]:
    for link in document.links:
        if link.label not in (*labels.answers, *NO_LABEL):
            message = f"{_name(link)} has the label {link.label}. Correct it, or give its label set with --labels."
            yield Problem(link.line, "unknown-label", message)


def _impossible_dates(document: Document, _: LabelSet) -> Iterator[Problem]:
    for time in document.times.values():
        if is_impossible(value := time.attributes.get("value", "").strip().upper()):
            yield Problem(time.line, "impossible-date", f"{time.id} has the value {value}, which no calendar has.")
        elif time is document.document_time and "X" not in value and not span_of(value):
            yield Problem(time.line, "impossible-date", f"the document time is {value!r}. Write it as 2024-03-08.")


def _self_links(document: Document, _: LabelSet) -> Iterator[Problem]:
    for link in filter(document.resolves, document.links):
        if link.source == link.target:
            message = f"{_name(link)} links {_quoted(document, link.source)} to itself as {link.label}."
            yield Problem(link.line, "self-link", message)


def _contradictions(document: Document, labels: LabelSet) -> Iterator[Problem]:
    """Shortest first. A cycle that shares a link with one that is already reported may be the same mistake."""
    links = _labelled(document)
    reported: set[int] = set()
    found = contradictions(list(map(_triple, links)), labels, thorough=True)
    for numbers in sorted((list(dict.fromkeys(step.link for step in cycle)) for cycle in found), key=len):
        first = numbers.index(min(numbers))
        cycle = [links[number] for number in numbers[first:] + numbers[:first]]
        if len(cycle) == 2 and cycle[1].position not in reported:
            reported.add(cycle[1].position)
            one, other = (f"{_name(link)} says {_in_words(document, [_triple(link)])}" for link in cycle)
            yield Problem(cycle[1].line, "conflict", f"{other}, but {one}.")
        elif reported.isdisjoint(link.position for link in cycle):
            reported.update(link.position for link in cycle)
            names = ", ".join(_name(link) for link in sorted(cycle))
            words = _in_words(document, _walked(list(map(_triple, cycle)), labels))
            yield Problem(cycle[0].line, "contradiction", f"{words} ({names}).")


def _walked(cycle: Sequence[Triple], labels: LabelSet) -> list[Triple]:
    """Each link turned to start where the last one ended, in the direction that reads as "before" most."""
    walk = [cycle[0] if cycle[0].target in (cycle[1].source, cycle[1].target) else cycle[0].turned(labels)]
    for link in cycle[1:]:
        walk.append(link.turned(labels) if link.target == walk[-1].target else link)
    backwards = [link.turned(labels) for link in (walk[0], *walk[:0:-1])]
    return max(walk, backwards, key=lambda each: sum(link.label in _FORWARDS for link in each))


def _in_words(document: Document, walk: Sequence[Triple]) -> str:
    words: list[str] = []
    reached = None
    for source, label, target in walk:
        if source != reached:
            words.append(("and " if words else "") + _quoted(document, str(source)))
        words += [_PHRASES.get(label, label.lower().replace("_", " ")), _quoted(document, str(target))]
        reached = target
    return " ".join(words)


def _labelled(document: Document) -> list[Link]:
    return [
        link
        for link in document.links
        if document.resolves(link) and link.source != link.target and link.label not in NO_LABEL
    ]


def _triple(link: Link) -> Triple:
    return Triple(link.source, link.label, link.target)


def _quoted(document: Document, anchor_id: str) -> str:
    mention = document.mention_of(anchor_id)
    if mention is document.document_time:
        return "the document time"
    return f'"{words}"' if (words := " ".join(document.words_of(mention).split())) else anchor_id


def _name(link: Link) -> str:
    return link.id or f"link {link.position + 1}"
