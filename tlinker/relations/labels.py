"""The label table: each TimeML relation, its inverse, and what it says about the endpoints of two intervals."""

from collections.abc import Hashable
from enum import StrEnum
from functools import cache
from itertools import combinations, product
from typing import Literal, NamedTuple

START, END = 0, 1
UNLABELLED = "NONE"
VAGUE = "VAGUE"

PointOrder = Literal["<", "=", ">"]


class Condition(NamedTuple):
    """How one endpoint of the source lies to one endpoint of the target."""

    source_end: int
    order: PointOrder
    target_end: int


class Triple(NamedTuple):
    """A link between two entities, which may be named by anything hashable."""

    source: Hashable
    label: str
    target: Hashable

    def turned(self) -> "Triple":
        return Triple(self.target, inverse(self.label), self.source)


class LinkKind(StrEnum):
    EVENT_EVENT = "event-event"
    EVENT_TIME = "event-time"
    EVENT_DCT = "event-DCT"
    TIME_TIME = "time-time"


_EQUAL = (Condition(START, "=", START), Condition(END, "=", END))
_TABLE = (
    ("BEFORE", "AFTER", (Condition(END, "<", START),)),
    ("IBEFORE", "IAFTER", (Condition(END, "=", START),)),
    ("INCLUDES", "IS_INCLUDED", (Condition(START, "<", START), Condition(END, ">", END))),
    ("BEGINS", "BEGUN_BY", (Condition(START, "=", START), Condition(END, "<", END))),
    ("ENDS", "ENDED_BY", (Condition(END, "=", END), Condition(START, ">", START))),
    ("SIMULTANEOUS", "SIMULTANEOUS", _EQUAL),
    ("IDENTITY", "IDENTITY", _EQUAL),
    ("DURING", "DURING_INV", _EQUAL),
)
_MIRRORED: dict[PointOrder, PointOrder] = {"<": ">", "=": "=", ">": "<"}

CONDITIONS: dict[str, tuple[Condition, ...]] = {}
_INVERSES: dict[str, str] = {}
for _label, _inverse, _conditions in _TABLE:
    CONDITIONS[_label] = _conditions
    CONDITIONS[_inverse] = tuple(Condition(theirs, _MIRRORED[order], ours) for ours, order, theirs in _conditions)
    _INVERSES |= {_label: _inverse, _inverse: _label}

LABELS = tuple(CONDITIONS)
# VAGUE says that the text leaves the order open. It can be learned and given, and entails nothing.
ANSWERS = (*LABELS, VAGUE)
# How the starts of two events lie, as in MATRES, whose EQUAL is SIMULTANEOUS here.
START_ORDERS = ("BEFORE", "AFTER", "SIMULTANEOUS", VAGUE)
# The labels that put one end wholly before the other, and whether that is the source.
ORDERING = {"BEFORE": True, "IBEFORE": True, "AFTER": False, "IAFTER": False}
_EQUALITIES = frozenset(label for label in LABELS if set(CONDITIONS[label]) == set(_EQUAL))


def inverse(label: str) -> str:
    """The label of the same link read from its target. Labels outside the table are their own inverse."""
    return _INVERSES.get(label, label)


def meaning(label: str) -> str:
    """DURING, DURING_INV and IDENTITY mean SIMULTANEOUS in all reasoning; other labels mean themselves."""
    return "SIMULTANEOUS" if label in _EQUALITIES else label


@cache
def endpoint_orders(label: str) -> tuple[Condition, ...]:
    """How each end of the source lies to each end of the target. Empty for labels outside the table."""
    intervals = list(combinations(range(4), 2))
    for source, target in product(intervals, intervals):
        found = tuple(
            Condition(
                ours, "=" if source[ours] == target[theirs] else "<" if source[ours] < target[theirs] else ">", theirs
            )
            for ours, theirs in product((START, END), repeat=2)
        )
        if label in CONDITIONS and set(CONDITIONS[label]) <= set(found):
            return found
    return ()


def start_order(label: str) -> str:
    """The one of START_ORDERS that a label implies."""
    orders = endpoint_orders(label)
    return {"<": "BEFORE", "=": "SIMULTANEOUS", ">": "AFTER"}[orders[0].order] if orders else VAGUE


def link_kind(events: int, involves_dct: bool) -> LinkKind:
    """The kind of a link with that many events among its two ends."""
    if events == 1:
        return LinkKind.EVENT_DCT if involves_dct else LinkKind.EVENT_TIME
    return LinkKind.EVENT_EVENT if events == 2 else LinkKind.TIME_TIME
