"""The feature sets that a recipe can name."""

from tlinker.annotators.features import attributes, cleartk, signals, syntax, times, words
from tlinker.annotators.features.extractors import Extractor

FEATURE_SETS: dict[str, list[Extractor]] = {
    "orig": cleartk.ORIG,
    "attributes": attributes.ATTRIBUTES,
    "words": words.WORDS,
    "syntax": syntax.SYNTAX,
    "signals": signals.SIGNALS,
    "times": times.TIMES,
}
