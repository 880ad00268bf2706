"""Train the annotators that find entities and links. Each learns from gold, so none needs another's output."""

from collections.abc import Sequence
from dataclasses import replace

from tlinker.annotators.base import BuiltIn, Runtime, Trainable, TrainingData
from tlinker.eval.entities import count_entities
from tlinker.eval.scoring import Score
from tlinker.pipeline.finding import complete
from tlinker.pipeline.recipe import Recipe, build
from tlinker.pipeline.workbench import Example, examples_of, holding_out
from tlinker.progress import progress
from tlinker.tml_io.cas import reveal_labels
from tlinker.tml_io.document import Document


def train_finders(
    recipe: Recipe, examples: Sequence[Example], first_stage: Sequence[Document], runtime: Runtime
) -> tuple[list[BuiltIn], Score]:
    """The annotators as trained on all documents, and the entity scores of the dev folds from their text and date."""
    annotators = [build(step, runtime) for step in recipe.steps]
    for annotator in annotators:
        annotator.start()
    rough = examples_of(first_stage)
    for example in progress([*examples, *rough], annotators[0].name):
        annotators[0].process([example.cas])
        reveal_labels(example.gold, example.cas)
    dev = Score()
    for split in (holding_out(fold, examples) for fold in sorted(set(recipe.dev_folds))):
        if split.training and split.held_out:
            _fit(annotators, split.training, rough, recipe.seed)
            for gold in (example.gold for example in progress(split.held_out, "dev score")):
                now = gold.document_time
                bare = replace(gold, format="txt", events={}, instances={}, signals={}, links=[], extras=[])
                found, _ = complete(annotators, replace(bare, times={now.id: now} if now else {}), None)
                dev.add_entities(count_entities(gold, found))
    _fit(annotators, examples, rough, recipe.seed)
    return annotators, dev


def _fit(annotators: Sequence[BuiltIn], examples: Sequence[Example], rough: Sequence[Example], seed: int) -> None:
    data = TrainingData([each.cas for each in examples], [each.fold for each in examples], [each.cas for each in rough])
    for annotator in annotators:
        if isinstance(annotator, Trainable):
            annotator.fit(data, seed)
