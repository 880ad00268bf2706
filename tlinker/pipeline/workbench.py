"""Train chains on part of a corpus and try them on another part, doing no work twice."""

import json
import logging
import time
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

from cassis import Cas

from tlinker import pretrained
from tlinker.annotators.base import BuiltIn, Runtime, Settings, Trainable, TrainingData
from tlinker.annotators.ranking import RankingSettings
from tlinker.annotators.verb_pairs import VerbPairSettings
from tlinker.corpora.folds import folds_of
from tlinker.errors import TlinkerError
from tlinker.pipeline.chain import Pipeline
from tlinker.pipeline.recipe import build
from tlinker.progress import progress
from tlinker.relations.labels import TIMEML, UNLABELLED, LabelSet
from tlinker.tml_io.cas import hide_labels, labels_of, reveal_labels, reveal_second_task, to_cas
from tlinker.tml_io.document import Document
from tlinker.typesystem.cas import clear

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Example:
    """A gold document and its CAS, which holds the gold labels only while an annotator is fitted on it."""

    gold: Document
    cas: Cas
    fold: int
    second_task: Document | None = None

    def predicted(self) -> Document:
        """The links that the chain labelled; the others are no part of its answer."""
        labels = {position: label for position, label in labels_of(self.cas).items() if label != UNLABELLED}
        links = [link._replace(label=labels[link.position]) for link in self.gold.links if link.position in labels]
        return replace(self.gold, links=links)


@dataclass(frozen=True)
class Split:
    training: tuple[Example, ...]
    held_out: tuple[Example, ...] = ()


def examples_of(documents: Sequence[Document], labels: LabelSet = TIMEML) -> list[Example]:
    return [
        Example(gold, to_cas(gold, labels), fold) for gold, fold in zip(documents, folds_of(documents), strict=True)
    ]


def holding_out(fold: int, examples: Sequence[Example]) -> Split:
    return Split(tuple(e for e in examples if e.fold != fold), tuple(e for e in examples if e.fold == fold))


class Workbench:
    """Remembers which steps its CASes have been through, and redoes a chain only from the first step that differs."""

    def __init__(
        self, examples: Sequence[Example], runtime: Runtime | None = None, first_stage: Sequence[Example] = ()
    ) -> None:
        self._examples = [*examples, *first_stage]
        self._runtime, self._first_stage = runtime, first_stage
        self._done: list[tuple[Hashable, BuiltIn]] = []
        self._seconds: dict[BuiltIn, float] = {}

    @property
    def training_seconds(self) -> float:
        """How long the annotators of the last chain took to fit."""
        return sum(self._seconds.get(annotator, 0) for _, annotator in self._done)

    def run(self, steps: Sequence[Settings], split: Split, seed: int) -> Pipeline:
        """Fit the chain on the training documents, and leave its labels on the held-out ones."""
        _refuse_seen_documents(steps, split)
        annotators = [build(step, self._runtime) for step in steps]
        for index, annotator in enumerate(annotators):
            learned = any(isinstance(earlier, Trainable) for earlier in annotators[: index + 1])
            feeds_training = _feeds_training(annotator, annotators[index + 1 :])
            key = (annotator.settings, split, seed, feeds_training) if learned else annotator.settings
            if index < len(self._done) and self._done[index][0] == key and index < len(steps) - 1:
                continue
            self._undo_from(index)
            annotator.start()
            if learned:
                self._apply_learned(annotator, split, seed, feeds_training)
            else:
                for example in progress(self._examples, annotator.name):
                    annotator.process([example.cas])
            self._done.append((key, annotator))
        return Pipeline(annotator for _, annotator in self._done)

    def _undo_from(self, index: int) -> None:
        for example in self._examples:
            hide_labels(example.cas)
            for _, annotator in self._done[index:]:
                for type_name in annotator.provides:
                    clear(example.cas, type_name)
        for _, annotator in self._done[index:]:
            self._seconds.pop(annotator, None)
        del self._done[index:]

    def _apply_learned(self, annotator: BuiltIn, split: Split, seed: int, feeds_training: bool) -> None:
        if isinstance(annotator, Trainable):
            start = time.monotonic()
            self._fit(annotator, split.training, seed)
            self._seconds[annotator] = time.monotonic() - start
        annotator.process([example.cas for example in split.held_out])
        if not feeds_training:
            return
        folds = sorted({example.fold for example in split.training})
        if not isinstance(annotator, Trainable) or len(folds) < 2:
            if isinstance(annotator, Trainable):
                log.warning(
                    "With one training fold, %s has to score the documents that it learned from.", annotator.name
                )
            annotator.process([example.cas for example in split.training])
            return
        # A later learner would over-trust what this one says about its own training documents.
        for fold in folds:
            inner, stand_in = holding_out(fold, split.training), type(annotator)(annotator.settings)
            stand_in.runtime = annotator.runtime
            stand_in.start()
            self._fit(stand_in, inner.training, seed)
            stand_in.process([example.cas for example in inner.held_out])

    def _fit(self, annotator: Trainable, examples: Sequence[Example], seed: int) -> None:
        for example in (*examples, *self._first_stage):
            reveal_labels(example.gold, example.cas)
            if example.second_task:
                reveal_second_task(example.second_task, example.cas)
        documents, folds = [example.cas for example in examples], [example.fold for example in examples]
        try:
            annotator.fit(TrainingData(documents, folds, [example.cas for example in self._first_stage]), seed)
        finally:
            for example in (*examples, *self._first_stage):
                hide_labels(example.cas)


def _feeds_training(annotator: BuiltIn, later: Sequence[BuiltIn]) -> bool:
    """Only what a later annotator learns from, even at second hand, need be added to the training documents."""
    return any(
        isinstance(other, Trainable) or _feeds_training(other, later[index + 1 :])
        for index, other in enumerate(later)
        if not set(other.requires).isdisjoint(annotator.provides)
    )


def _refuse_seen_documents(steps: Sequence[Settings], split: Split) -> None:
    """A commonsense model that learned from a document's scripts cannot be refitted without it."""
    places = [step.start for step in steps if isinstance(step, RankingSettings) and step.start]
    places += [step.models for step in steps if isinstance(step, VerbPairSettings)]
    for record in (pretrained.locate(place) / "training.json" for place in places):
        seen = set(json.loads(record.read_bytes()).get("documents", ())) if record.is_file() else set()
        if leaked := [example.gold.path for example in split.held_out if example.gold.path.stem in seen]:
            raise TlinkerError(
                f"{record.parent}: learned from the scripts of {leaked[0]}, so that document cannot be held out. "
                "Train it without them; the ranking-score annotator learns from the corpus itself."
            )
