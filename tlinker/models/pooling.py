"""Combine several annotators' distributions into one whose probabilities can be taken at their word."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from tlinker.relations.labels import TIMEML, LabelSet

Distribution = Mapping[str, float]
# Annotator -> its distribution.
Opinions = Mapping[str, Distribution]

_FLOOR = 1e-6
# On a few links the weights stay near equal shares.
_PULL_TO_EQUAL = 10.0
_LEAST_WEIGHT = 0.01


def pooled(opinions: Opinions, weights: Mapping[str, float]) -> dict[str, float]:
    """Opinions with a weight are multiplied, each to that power. The product counts as one in a mean with the rest."""
    voices = [opinion for name, opinion in opinions.items() if name not in weights]
    if weighed := [name for name in opinions if name in weights]:
        labels = sorted({label for name in weighed for label in opinions[name]})
        logits = np.array([weights[name] for name in weighed]) @ _logs(opinions, weighed, labels)
        shares = np.exp(logits - logits.max())
        voices.append(dict(zip(labels, (shares / shares.sum()).tolist(), strict=True)))
    return mean(voices)


def mean(distributions: Sequence[Distribution]) -> dict[str, float]:
    if len(distributions) == 1:
        return dict(distributions[0])
    labels = sorted({label for distribution in distributions for label in distribution})
    return {label: math.fsum(each.get(label, 0) for each in distributions) / len(distributions) for label in labels}


def fitted_weights(cases: Sequence[tuple[Opinions, str]], label_set: LabelSet = TIMEML) -> dict[str, float]:
    """The weights that make the meanings of the gold labels likeliest. Each also sets its annotator's temperature."""
    from scipy import optimize, special

    meaning = label_set.meaning
    cases = [(opinions, gold) for opinions, gold in cases if meaning(gold) in map(meaning, _offered(opinions))]
    if not cases:
        return {}
    names = sorted({name for opinions, _ in cases for name in opinions})
    labels = sorted({label for opinions, _ in cases for label in _offered(opinions)})
    logs = np.array([_logs(opinions, names, labels) for opinions, _ in cases])
    offered = np.array([[label in _offered(opinions) for label in labels] for opinions, _ in cases])
    right = offered & np.array([[meaning(label) == meaning(gold) for label in labels] for _, gold in cases])
    equal = np.full(len(names), 1 / len(names))

    def loss(weights: NDArray[np.float64]) -> float:
        logits = weights @ logs
        surprise = special.logsumexp(logits, 1, offered) - special.logsumexp(logits, 1, right)
        return float(surprise.sum() + _PULL_TO_EQUAL * np.square(weights - equal).sum())

    best = optimize.minimize(loss, equal, bounds=[(_LEAST_WEIGHT, None)] * len(names)).x
    return dict(zip(names, best.round(3).tolist(), strict=True))


def _offered(opinions: Opinions) -> set[str]:
    return {label for opinion in opinions.values() for label in opinion}


def _logs(opinions: Opinions, names: Sequence[str], labels: Sequence[str]) -> NDArray[np.float64]:
    """An annotator with no opinion says the same of every label."""
    return np.array([[math.log(opinions.get(name, {}).get(label, 0) + _FLOOR) for label in labels] for name in names])
