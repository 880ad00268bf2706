"""From gold documents and a recipe to a model folder."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from tlinker import atomic
from tlinker.corpora.gold import describe, read_gold
from tlinker.eval.scoring import Score
from tlinker.pipeline import model_folder
from tlinker.pipeline.recipe import Recipe
from tlinker.pipeline.workbench import Example, Split, Workbench, examples_of, holding_out
from tlinker.progress import progress
from tlinker.relations.labels import LABELS


def train(corpora: Sequence[Path], recipe: Recipe, out: Path) -> Score:
    """Train on all the documents. Returns the dev score, for which each dev fold in turn was left out."""
    # Missing from a plain install, which is better found out before the corpus is parsed.
    import_module("liblinear")
    with atomic.new_folder(out) as draft:
        documents = read_gold(corpora)
        examples = examples_of(documents)
        workbench = Workbench(examples)
        dev = Score()
        for fold in progress(sorted(set(recipe.dev_folds)), "dev score", "fold"):
            split = holding_out(fold, examples)
            if split.held_out and any(map(_has_labels, split.training)):
                workbench.run(recipe.steps, split, recipe.seed)
                for example in split.held_out:
                    dev.add(str(example.gold.path), example.gold, example.predicted())
        pipeline = workbench.run(recipe.steps, Split(tuple(examples)), recipe.seed)
        record = {"data": describe(documents), "seed": recipe.seed, "dev": _summary(dev) if dev.documents else None}
        model_folder.save(draft, recipe, pipeline, record)
    return dev


def _has_labels(example: Example) -> bool:
    return any(link.label in LABELS for link in example.gold.links)


def _summary(score: Score) -> dict[str, object]:
    total = score.total
    return {
        "documents": len(score.documents),
        "f1": round(total.f1, 4),
        "precision": round(total.precision, 4),
        "recall": round(total.recall, 4),
        "signature": score.signature,
    }
