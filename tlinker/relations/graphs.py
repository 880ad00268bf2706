"""Other forms of one graph: all that it entails, the least that entails it, and its entities in order."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import combinations
from typing import TypeVar

from tlinker.relations.closure import Closure, Verdict
from tlinker.relations.labels import END, START, LabelSet, Triple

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
    closure, ranks = Closure(labels), {entity: rank for rank, entity in enumerate(entities)}
    equals: dict[Hashable, Hashable] = {}
    steps: list[tuple[Hashable, Hashable]] = []

    def leader(point: Hashable) -> Hashable:
        while point in equals:
            equals[point] = equals.get(equals[point], equals[point])
            point = equals[point]
        return point

    involved: dict[Hashable, None] = dict.fromkeys(entities)
    for link in (link for link in links if closure.add(link) is Verdict.ADDED):
        involved |= dict.fromkeys((link.source, link.target))
        for ours, order, theirs in labels.conditions[link.label]:
            one, other = leader((link.source, ours)), leader((link.target, theirs))
            if order != "=":
                steps.append((one, other) if order == "<" else (other, one))
            elif one != other:
                equals[one] = other
    steps += (((entity, START), (entity, END)) for entity in involved)
    starting: dict[Hashable, list[_Entity]] = defaultdict(list)
    for entity in entities:
        starting[leader((entity, START))].append(entity)
    points = _sorted_points(
        [(leader(early), leader(late)) for early, late in steps], {p: ranks[own[0]] for p, own in starting.items()}
    )
    return [entity for point in points for entity in starting.get(point, ())]


def _sorted_points(steps: Sequence[tuple[Hashable, Hashable]], ranks: dict[Hashable, int]) -> list[Hashable]:
    """A topological order. Points without a rank go as early as they can, and otherwise the lowest rank does."""
    points = list(dict.fromkeys(point for step in steps for point in step))
    keys = {point: (ranks.get(point, -1), number) for number, point in enumerate(points)}
    waiting = Counter(late for _, late in steps)
    later = defaultdict(list)
    for early, late in steps:
        later[early].append(late)
    ready = sorted(keys[point] for point in points if not waiting[point])
    order = []
    while ready:
        order.append(points[heapq.heappop(ready)[1]])
        for late in later[order[-1]]:
            waiting[late] -= 1
            if not waiting[late]:
                heapq.heappush(ready, keys[late])
    return order


def closure_of(links: Iterable[Triple], labels: LabelSet) -> Closure:
    closure = Closure(labels)
    for link in links:
        closure.add(link)
    return closure
