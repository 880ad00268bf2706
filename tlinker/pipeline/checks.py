"""What is wrong with a document: its ids, labels and dates, and the contradictions among its links."""

from collections.abc import Iterator, Sequence

from tlinker.models.timelines.cycles import contradictions
from tlinker.relations.labels import NO_LABEL, LabelSet, Triple
from tlinker.times.values import is_impossible
from tlinker.tml_io.document import Document, Link, Problem

_FORWARDS = ("BEFORE", "IBEFORE")
_PHRASES = {
    "IBEFORE": "just before",
    "IAFTER": "just after",
    "IS_INCLUDED": "within",
    "IDENTITY": "is",
    **dict.fromkeys(("SIMULTANEOUS", "DURING", "DURING_INV"), "at the same time as"),
}


def problems_of(document: Document, labels: LabelSet) -> list[Problem]:
    checks = (_repeated_link_ids, _unknown_labels, _impossible_dates, _self_links, _conflicts, _contradictions)
    return sorted([*document.problems, *(problem for check in checks for problem in check(document, labels))])


def _repeated_link_ids(document: Document, _: LabelSet) -> Iterator[Problem]:
    seen = set()
    for link in document.links:
        if link.id and link.id in seen:
            yield Problem(link.line, "repeated-id", f"the id {link.id} is used twice. Change one.")
        seen.add(link.id)


def _unknown_labels(document: Document, labels: LabelSet) -> Iterator[Problem]:
    for link in document.links:
        if link.label not in (*labels.answers, *NO_LABEL):
            message = f"{_name(link)} has the label {link.label}. Correct it, or give its label set with --labels."
            yield Problem(link.line, "unknown-label", message)


def _impossible_dates(document: Document, _: LabelSet) -> Iterator[Problem]:
    for time in document.times.values():
        if is_impossible(value := time.attributes.get("value", "").strip().upper()):
            yield Problem(time.line, "impossible-date", f"{time.id} has the value {value}, which no calendar has.")


def _self_links(document: Document, _: LabelSet) -> Iterator[Problem]:
    for link in filter(document.resolves, document.links):
        if link.source == link.target:
            message = f"{_name(link)} links {_quoted(document, link.source)} to itself as {link.label}."
            yield Problem(link.line, "self-link", message)


def _conflicts(document: Document, labels: LabelSet) -> Iterator[Problem]:
    for first, later in _conflicting(document, labels):
        said = [_in_words(document, [_triple(link)]) for link in (later, first)]
        message = f"{_name(later)} says {said[0]}, but {_name(first)} on line {first.line} says {said[1]}."
        yield Problem(later.line, "conflict", message)


def _conflicting(document: Document, labels: LabelSet) -> Iterator[tuple[Link, Link]]:
    """Links between the same two entities whose labels mean different things."""
    firsts: dict[frozenset[str], Link] = {}
    for link in _labelled(document):
        first = firsts.setdefault(frozenset((link.source, link.target)), link)
        label = link.label if link.source == first.source else labels.inverse(link.label)
        if labels.meaning(label) != labels.meaning(first.label):
            yield first, link


def _contradictions(document: Document, labels: LabelSet) -> Iterator[Problem]:
    """Shortest first. A cycle that shares a link with one that is already reported may be the same mistake."""
    links = _labelled(document)
    reported = {link.position for _, link in _conflicting(document, labels)}
    found = contradictions(list(map(_triple, links)), labels, thorough=True)
    for numbers in sorted((list(dict.fromkeys(step.link for step in cycle)) for cycle in found), key=len):
        first = numbers.index(min(numbers))
        cycle = [links[number] for number in numbers[first:] + numbers[:first]]
        if reported.isdisjoint(link.position for link in cycle):
            reported.update(link.position for link in cycle)
            names = ", ".join(_name(link) for link in sorted(cycle))
            words = _in_words(document, _walked(list(map(_triple, cycle)), labels))
            yield Problem(min(link.line for link in cycle), "contradiction", f"{words} ({names}).")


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
