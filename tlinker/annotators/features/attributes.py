"""Features from the attributes that TimeML gives an event or a time."""

from tlinker.annotators.features.extractors import each, indicator, paired, source, target
from tlinker.annotators.features.pairs import Anchor, Pair


def tense(anchor: Anchor) -> str | None:
    return (anchor.annotation.tense or "NONE") if anchor.is_event else None


def aspect(anchor: Anchor) -> str | None:
    return (anchor.annotation.aspect or "NONE") if anchor.is_event else None


def polarity(anchor: Anchor) -> str | None:
    return (anchor.annotation.polarity or "POS") if anchor.is_event else None


def modality(anchor: Anchor) -> str | None:
    return (anchor.annotation.modality or "none").lower() if anchor.is_event else None


def event_class(anchor: Anchor) -> str | None:
    return anchor.annotation.event.eventClass if anchor.is_event else None


def tense_and_aspect(anchor: Anchor) -> str | None:
    return f"{tense(anchor)} {aspect(anchor)}" if anchor.is_event else None


def time_type(anchor: Anchor) -> str | None:
    return None if anchor.is_event else anchor.annotation.timeType


def time_value(anchor: Anchor) -> str | None:
    return None if anchor.is_event else anchor.annotation.value


def scope(pair: Pair) -> str:
    if not (pair.source.word and pair.target.word):
        return "document"
    return "sentence" if pair.path else "across"


ATTRIBUTES = [
    *each(tense, aspect, event_class, polarity, modality, time_type),
    *each(tense_and_aspect, event_class, given=scope),
    *paired(tense, aspect, tense_and_aspect),
    *paired(tense, event_class, given=scope),
    indicator(source(event_class), source(tense_and_aspect)),
    indicator(target(event_class), target(tense_and_aspect)),
    indicator(source(event_class), target(tense_and_aspect), scope),
    indicator(source(tense_and_aspect), target(event_class), scope),
]
