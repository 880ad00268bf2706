"""Other forms of one graph: all that it entails, the least that entails it, and its entities in order."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import combinations
from typing import TypeVar

from tlinker.relations.closure import Closure, Verdict
from tlinker.relations.endpoints import Endpoints
from tlinker.relations.labels import START, LabelSet, Triple

_Entity = TypeVar("_Entity", bound=Hashable)


def entailed(links: Sequence[Triple], entities: Sequence[Hashable], labels: LabelSet) -> list[Triple]:
    """A link for each pair of entities that has none and whose relation follows from these consistent links."""
    closure, linked = closure_of(links, labels), {frozenset((link.source, link.target)) for link in links}
    found = ((pair, closure.relation(*pair)) for pair in combinations(entities, 2) if frozenset(pair) not in linked)
    return [Triple(source, label, target) for (source, target), label in found if label]


def needed(links: Sequence[Triple], labels: LabelSet) -> list[int]:
    """The numbers of consistent links that entail all the others, and of which none follows from the rest."""
    closure = Closure(labels)
    kept = [n for n, link in enumerate(links) if link.source != link.target and closure.add(link) is Verdict.ADDED]
    degrees = Counter(end for number in kept for end in (links[number].source, links[number].target))
    for number in list(kept):
        if min(degrees[links[number].source], degrees[links[number].target]) > 1:
            others = [other for other in kept if other != number]
            if closure_of((links[other] for other in others), labels).entails(links[number]):
                kept = others
    return kept


def in_order_of_start(entities: Sequence[_Entity], links: Iterable[Triple], labels: LabelSet) -> list[_Entity]:
    """One order that the links allow, and as near to the given one as they let it be.

    A link that contradicts earlier ones is passed over.
    """
    endpoints = Endpoints(entities, links, labels)
    starting: dict[int, list[_Entity]] = defaultdict(list)
    for entity in entities:
        starting[endpoints.of[entity][START]].append(entity)
    points = endpoints.in_order({point: rank for rank, point in enumerate(starting)})
    return [entity for point in points for entity in starting.get(point, ())]


def closure_of(links: Iterable[Triple], labels: LabelSet) -> Closure:
    closure = Closure(labels)
    for link in links:
        closure.add(link)
    return closure
