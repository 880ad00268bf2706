"""The feature sets that a recipe can name."""

from typing import Annotated

from pydantic import AfterValidator

from tlinker.annotators.features import attributes, brief, cleartk, linking, signals, syntax, times, words
from tlinker.annotators.features.extractors import Extractor

FEATURE_SETS: dict[str, list[Extractor]] = {
    "orig": cleartk.ORIG,
    "attributes": attributes.ATTRIBUTES,
    "words": words.WORDS,
    "syntax": syntax.SYNTAX,
    "signals": signals.SIGNALS,
    "times": times.TIMES,
    "brief": brief.BRIEF,
    "linking": linking.LINKING,
}


def _known(names: tuple[str, ...]) -> tuple[str, ...]:
    if unknown := [name for name in names if name not in FEATURE_SETS]:
        raise ValueError(f"there is no feature set {unknown[0]!r}; choose from {', '.join(FEATURE_SETS)}")
    return names


FeatureSets = Annotated[tuple[str, ...], AfterValidator(_known)]


def extractors_of(names: FeatureSets) -> list[Extractor]:
    return [extractor for name in names for extractor in FEATURE_SETS[name]]
