"""The last annotator: it turns the others' distributions into labels."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from cassis import Cas

from tlinker.annotators.base import BuiltIn, Settings
from tlinker.errors import TlinkerError
from tlinker.relations.labels import UNLABELLED, meaning
from tlinker.typesystem.cas import Type, select
from tlinker.typesystem.links import distributions_by_link


class DecoderSettings(Settings):
    type: Literal["decoder"] = "decoder"


class Decoder(BuiltIn):
    """Gives each link its likeliest label, on the mean of the distributions that it has."""

    requires = (Type.LINK, Type.DISTRIBUTION)

    def process(self, documents: Sequence[Cas]) -> None:
        for cas in documents:
            opinions = distributions_by_link(cas)
            for link in select(cas, Type.LINK):
                if link.relationType:
                    raise TlinkerError("an annotator set relationType, which is the decoder's. Use add_distribution.")
                label = likeliest(opinions.get(link.xmiID, {}).values())
                if label != UNLABELLED and link.source is link.target:
                    label = "IDENTITY"
                link.relationType = None if label == UNLABELLED else label


def likeliest(distributions: Iterable[Mapping[str, float]]) -> str:
    """Labels that mean the same, such as IDENTITY and SIMULTANEOUS, stand together against the others."""
    by_label: dict[str, float] = defaultdict(float)
    by_meaning: dict[str, float] = defaultdict(float)
    for distribution in distributions:
        for label, probability in distribution.items():
            by_label[label] += probability
            by_meaning[meaning(label)] += probability
    return max(sorted(by_label), key=lambda label: (by_meaning[meaning(label)], by_label[label]), default=UNLABELLED)
