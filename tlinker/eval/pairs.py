"""Metrics that take each pair by itself. In that of MATRES and TCR (Ning et al. 2019), VAGUE is "no relation"."""

from collections.abc import Collection, Iterable

from tlinker.eval.awareness import Counts
from tlinker.relations.labels import LABELS


def count_pairs(outcomes: Iterable[tuple[str, str]], relations: Collection[str] = LABELS) -> Counts:
    """From each pair's gold label and the system's. What is not one of `relations` claims nothing."""
    right = claimed = wanted = 0
    for gold, system in outcomes:
        right += gold == system and gold in relations
        claimed += system in relations
        wanted += gold in relations
    return Counts(right, claimed, right, wanted)
