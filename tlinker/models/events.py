"""Events as the commonsense models see them."""

from typing import NamedTuple


class EventWords(NamedTuple):
    """Lower-case lemmas."""

    predicate: str
    arguments: tuple[str, ...] = ()


class OrderedPair(NamedTuple):
    earlier: EventWords
    later: EventWords
