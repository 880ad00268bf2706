"""A model folder: recipe.toml, model.json, and a subfolder of weights for each trained annotator."""

import json
from collections.abc import Iterable, Mapping
from os import PathLike, fspath
from pathlib import Path

from tlinker import pretrained
from tlinker.annotators.base import Annotator, BuiltIn, Runtime, Trainable
from tlinker.annotators.decoder import Decoder
from tlinker.errors import TlinkerError
from tlinker.pipeline.chain import Pipeline
from tlinker.pipeline.config import read_config
from tlinker.pipeline.recipe import Recipe, build
from tlinker.version import __version__

FORMAT = 1


def load(
    model: str | PathLike[str] = pretrained.DEFAULT_MODEL,
    *,
    stanza: str | PathLike[str] | None = None,
    encoder: str | PathLike[str] | None = None,
    device: str = "auto",
) -> Pipeline:
    """A bundled model by its name, or a folder that `tlinker train` wrote.

    `stanza` swaps in other Stanza models: a folder of them, or official:PACKAGE. `encoder` is a folder with a copy of
    the model's pretrained encoder, which is otherwise downloaded once. That runs on `device`: auto, cpu, cuda or mps.
    """
    runtime = Runtime(device)
    stanza, encoder = (None if place is None else fspath(place) for place in (stanza, encoder))
    recipe = stored_recipe(model).with_models(stanza, encoder)
    if recipe.finds:
        raise TlinkerError(f"{model}: finds entities and links, and labels none. Give it to extract, as --finder.")
    pipeline = Pipeline(load_annotators(model, recipe, runtime))
    pipeline._loaded_with = {"stanza": stanza, "encoder": encoder, "device": device}
    return pipeline


def load_annotators(model: str | PathLike[str], recipe: Recipe, runtime: Runtime) -> list[BuiltIn]:
    annotators = [build(step, runtime) for step in recipe.steps]
    for annotator in annotators:
        if isinstance(annotator, Decoder):
            annotator.labels = recipe.label_set
        if isinstance(annotator, Trainable | Decoder):
            annotator.load(folder_of(model) / annotator.name)
    for annotator in annotators:
        annotator.start()
    return annotators


def stored_recipe(model: str | PathLike[str]) -> Recipe:
    """Refused if the weights were trained with another."""
    folder = folder_of(model)
    trained_with = _read_record(folder)
    recipe = read_config(folder / "recipe.toml", Recipe)
    for step in recipe.steps:
        settings = step.model_dump(mode="json")
        if changed := [name for name, old in trained_with.get(step.type, {}).items() if settings.get(name) != old]:
            raise TlinkerError(
                f"{folder / 'recipe.toml'}: {step.type} was trained with other {', '.join(changed)}. "
                "Undo the change, or train anew with this recipe."
            )
    return recipe


def folder_of(model: str | PathLike[str]) -> Path:
    return pretrained.locate(model if isinstance(model, str) else Path(model))


def save(folder: Path, recipe: Recipe, annotators: Iterable[Annotator], record: Mapping[str, object]) -> None:
    trained_with = {}
    for annotator in annotators:
        if isinstance(annotator, Trainable | Decoder):
            annotator.save(folder / annotator.name)
        if isinstance(annotator, Trainable):
            trained_with[annotator.name] = annotator.settings.model_dump(
                mode="json", exclude={"type", *annotator.free_settings}
            )
    if recipe.label_set.definition:
        (folder / "labels.toml").write_text(recipe.label_set.definition, encoding="utf-8")
        recipe = recipe.model_copy(update={"labels": "labels.toml"})
    (folder / "recipe.toml").write_text(recipe.as_toml(), encoding="utf-8")
    description = {"format": FORMAT, "tlinker": __version__, **record, "trained_with": trained_with}
    (folder / "model.json").write_text(json.dumps(description, indent=2) + "\n", encoding="utf-8")


def _read_record(folder: Path) -> dict[str, dict[str, object]]:
    """Check the format, and return the settings that each annotator was trained with."""
    path = folder / "model.json"
    if not path.is_file():
        raise TlinkerError(
            f"{folder}: not a model. Give a folder that `tlinker train` wrote, "
            f"or one of: {', '.join(pretrained.bundled_names('model.json'))}."
        )
    try:
        record = json.loads(path.read_text(encoding="utf-8"))
        if (found := record["format"]) == FORMAT:
            return {name: dict(settings) for name, settings in dict(record["trained_with"]).items()}
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise TlinkerError(f"{path}: damaged ({error!r}). Copy the folder again, or train it anew.") from error
    raise TlinkerError(
        f"{folder}: has model format {found!r}, and tlinker {__version__} reads format {FORMAT}. Upgrade tlinker."
    )
