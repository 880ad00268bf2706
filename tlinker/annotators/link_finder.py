"""Choose the pairs that deserve a link. Other annotators label them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path
from typing import Literal

from cassis import Cas
from pydantic import PositiveFloat, PositiveInt

from tlinker.annotators.base import Settings, Trainable, TrainingData
from tlinker.annotators.features import FeatureSets, extractors_of
from tlinker.annotators.features.extractors import extract
from tlinker.annotators.features.linking import prominence
from tlinker.annotators.features.pairs import Anchor, Context, Pair
from tlinker.annotators.stanza import SYNTAX_TYPES
from tlinker.models.linear import LinearClassifier, Row
from tlinker.models.options import Share
from tlinker.relations.labels import LinkKind, link_kind
from tlinker.typesystem.cas import Type, add, is_a, select

_LINKED, _UNLINKED = "linked", "unlinked"
_KINDS = (LinkKind.EVENT_EVENT, LinkKind.EVENT_TIME, LinkKind.EVENT_DCT)
# In entities. It keeps the work linear in a text that the parser takes for one endless sentence.
_FARTHEST = 8


class LinkFinderSettings(Settings):
    type: Literal["links"] = "links"
    features: FeatureSets = ("attributes", "words", "syntax", "signals", "times", "linking")
    cost: PositiveFloat = 0.1
    min_count: PositiveInt = 5
    threshold: Share = 0.28


class LinkFinder(Trainable):
    """A document that has links gets no more."""

    settings: LinkFinderSettings
    requires = (Type.INSTANCE, Type.TIME, *SYNTAX_TYPES)
    provides = (Type.LINK,)
    free_settings = ("threshold",)

    def fit(self, data: TrainingData, seed: int) -> None:
        extractors = extractors_of(self.settings.features)
        rows: dict[LinkKind, list[Row]] = defaultdict(list)
        answers: dict[LinkKind, list[str]] = defaultdict(list)
        for cas in data.documents:
            linked = {frozenset((link.source.xmiID, link.target.xmiID)) for link in select(cas, Type.LINK)}
            for pair in _candidates(cas):
                rows[pair.kind].append(extract(extractors, pair))
                ends = frozenset((pair.source.annotation.xmiID, pair.target.annotation.xmiID))
                answers[pair.kind].append(_LINKED if ends in linked else _UNLINKED)
        self._classifiers = {
            kind: LinearClassifier.train(
                rows[kind] or [{}], answers[kind] or [_UNLINKED], self.settings.cost, self.settings.min_count
            )
            for kind in _KINDS
        }

    def process(self, documents: Sequence[Cas]) -> None:
        extractors = extractors_of(self.settings.features)
        for cas in documents:
            for pair in [] if select(cas, Type.LINK) else list(_candidates(cas)):
                chances = self._classifiers[pair.kind].probabilities(extract(extractors, pair))
                if chances.get(_LINKED, 0) > self.settings.threshold:
                    add(cas, Type.LINK, source=pair.source.annotation, target=pair.target.annotation)

    def save(self, folder: Path) -> None:
        for kind, classifier in self._classifiers.items():
            classifier.save(folder / kind)

    def load(self, folder: Path) -> None:
        self._classifiers = {kind: LinearClassifier.load(folder / kind) for kind in _KINDS}


def _candidates(cas: Cas) -> Iterator[Pair]:
    """Each event with the document time and its sentence's other entities; main events of neighbouring sentences."""
    context = Context(cas)
    dates = [each for each in context.anchors.values() if is_a(each.annotation, Type.DOCUMENT_TIME)]
    last_mains: list[Anchor] = []
    for sentence in sorted(context.by_sentence):
        anchors = sorted(context.by_sentence[sentence], key=lambda anchor: anchor.annotation.begin)
        events = [anchor for anchor in anchors if anchor.is_event]
        for date in dates:
            yield from (Pair(None, event, date, False, LinkKind.EVENT_DCT) for event in events)
        for (first, one), (second, other) in combinations(enumerate(anchors), 2):
            if second - first <= _FARTHEST and (one.is_event or other.is_event):
                kind = link_kind(one.is_event + other.is_event, involves_dct=False)
                yield Pair(None, one, other, False, kind) if one.is_event else Pair(None, other, one, False, kind)
        mains = [event for event in events if event.described_by(prominence) in ("0", "1")][:3]
        yield from (Pair(None, one, other, False, LinkKind.EVENT_EVENT) for one in last_mains for other in mains)
        last_mains = mains or last_mains
