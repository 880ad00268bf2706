"""From gold documents and a recipe to a model folder."""

import logging
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import cast

from tlinker import atomic
from tlinker.annotators.base import BuiltIn, Runtime
from tlinker.annotators.liblinear import LiblinearSettings
from tlinker.corpora.gold import describe, namesakes, read_gold
from tlinker.errors import TlinkerError
from tlinker.pipeline import model_folder
from tlinker.pipeline.dev_scores import DevReport, HeldOut, dev_report, fitted_decoder
from tlinker.pipeline.finder_training import train_finders
from tlinker.pipeline.recipe import Recipe
from tlinker.pipeline.workbench import Example, Split, Workbench, examples_of, holding_out
from tlinker.progress import progress
from tlinker.tml_io.document import Document
from tlinker.typesystem.links import distributions_by_link

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Corpora:
    """`second_task` labels the same documents in another way; `first_stage` is other, rougher text."""

    gold: Sequence[Path]
    second_task: Sequence[Path] = ()
    first_stage: Sequence[Path] = ()


def train(corpora: Corpora, recipe: Recipe, out: Path, runtime: Runtime) -> DevReport:
    """Train on all the documents. For the dev figures and the decoder's weights, each dev fold in turn is left out.

    Without a cache of the caller's, checkpoints lie beside `out` until the model is saved.
    """
    if any(isinstance(step, LiblinearSettings) for step in recipe.steps) or recipe.finds:
        # Missing from a plain install, which is better found out before the corpus is parsed.
        import_module("liblinear")
    _check_extra_corpora(corpora, recipe)
    if runtime.cache and runtime.cache.resolve().is_relative_to(out.resolve()):
        raise TlinkerError(f"{runtime.cache}: lies inside the model's folder. Give --cache a folder outside it.")
    labels = recipe.label_set
    own_cache = out.resolve().with_name(f".{out.resolve().name}.checkpoints")
    with atomic.new_folder(out) as draft:
        documents = read_gold(corpora.gold, labels)
        second_task = read_gold(corpora.second_task, labels) if corpora.second_task else []
        first_stage = _unseen(read_gold(corpora.first_stage, labels), documents) if corpora.first_stage else []
        examples = [
            replace(example, second_task=other)
            for example, other in zip(examples_of(documents, labels), namesakes(documents, second_task), strict=True)
        ]
        runtime = replace(runtime, cache=runtime.cache or own_cache)
        if recipe.finds:
            annotators, score = train_finders(recipe, examples, first_stage, runtime)
            report = DevReport(score)
        else:
            annotators, report = _train_labellers(
                recipe, examples, Workbench(examples, runtime, examples_of(first_stage, labels))
            )
        extras = {"second_task": second_task, "first_stage": first_stage}
        record = {"data": describe(documents), **{name: describe(data) for name, data in extras.items() if data}}
        model_folder.save(draft, recipe, annotators, {**record, "seed": recipe.seed, "dev": _summary(report)})
    shutil.rmtree(own_cache, ignore_errors=True)
    return report


def _train_labellers(
    recipe: Recipe, examples: Sequence[Example], workbench: Workbench
) -> tuple[list[BuiltIn], DevReport]:
    labels = recipe.label_set
    held_out: HeldOut = {}
    for fold in progress(sorted(set(recipe.dev_folds)), "dev score", "fold"):
        split = holding_out(fold, examples)
        if split.held_out and any(link.label in labels.answers for each in split.training for link in each.gold.links):
            workbench.run(recipe.steps, split, recipe.seed)
            held_out |= {example: distributions_by_link(example.cas) for example in split.held_out}
    report = dev_report(recipe, held_out)
    trained = workbench.run(recipe.steps, Split(tuple(examples)), recipe.seed)
    return [*cast(list[BuiltIn], trained.annotators[:-1]), fitted_decoder(recipe.decoder, labels, held_out)], report


def _check_extra_corpora(corpora: Corpora, recipe: Recipe) -> None:
    for flag, given, setting in (
        ("--second-task", corpora.second_task, "second_task_weight"),
        ("--first-stage", corpora.first_stage, "first_stage_epochs"),
    ):
        wanted = any(getattr(step, setting, 0) for step in recipe.steps) or (recipe.finds and flag == "--first-stage")
        if given and not wanted:
            raise TlinkerError(
                f"nothing in this recipe learns from {flag}. Leave it out, or give a hyperbolic annotator {setting}."
            )
        if wanted and not given:
            log.info("The recipe can also learn from a %s corpus; training without one.", flag)


def _unseen(first_stage: Sequence[Document], gold: Sequence[Document]) -> list[Document]:
    """A dev document must not have been learned from in the first stage."""
    texts = {"".join(document.text.split()) for document in gold}
    unseen = [document for document in first_stage if "".join(document.text.split()) not in texts]
    if len(unseen) < len(first_stage):
        log.warning("%d first-stage documents are gold ones too, and are left out.", len(first_stage) - len(unseen))
    return unseen


def _summary(report: DevReport) -> dict[str, object] | None:
    if not report.score.documents:
        return {name: round(counts.f1, 4) for name, counts in report.score.entities.items()} or None
    total = report.score.total
    figures = {"f1": total.f1, "precision": total.precision, "recall": total.recall}
    if report.calibration:
        figures["calibration_error"] = report.calibration.error
        figures["accuracy"] = report.calibration.accuracy
        figures["accuracy_of_surest_half"] = report.calibration.accuracy_of_surest_half
    return {
        "documents": len(report.score.documents),
        **{name: round(figure, 4) for name, figure in figures.items()},
        "f1_without": {name: round(score.total.f1, 4) for name, score in report.without.items()},
        "signature": report.score.signature,
    }
