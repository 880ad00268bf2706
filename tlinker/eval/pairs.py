"""The metric of MATRES and TCR (Ning et al. 2019): each pair by itself, with VAGUE as "no relation"."""

from collections.abc import Iterable

from tlinker.eval.awareness import Counts
from tlinker.relations.labels import LABELS


def count_pairs(outcomes: Iterable[tuple[str, str]]) -> Counts:
    """From each pair's gold label and the system's. What is outside the label table, as VAGUE, claims nothing."""
    right = claimed = wanted = 0
    for gold, system in outcomes:
        right += gold == system and gold in LABELS
        claimed += system in LABELS
        wanted += gold in LABELS
    return Counts(right, claimed, right, wanted)
