"""A model folder: recipe.toml, model.json, and a subfolder of weights for each trained annotator."""

import json
from collections.abc import Mapping
from os import PathLike, fspath
from pathlib import Path

from tlinker import pretrained
from tlinker.annotators.base import Trainable
from tlinker.errors import TlinkerError
from tlinker.pipeline.chain import Pipeline
from tlinker.pipeline.config import read_config
from tlinker.pipeline.recipe import Recipe, build
from tlinker.version import __version__

FORMAT = 1


def load(
    model: str | PathLike[str] = pretrained.DEFAULT_MODEL, *, stanza: str | PathLike[str] | None = None
) -> Pipeline:
    """A bundled model by its name, or a folder that `tlinker train` wrote.

    `stanza` swaps in other Stanza models: a folder of them, or official:PACKAGE.
    """
    folder = pretrained.locate(model if isinstance(model, str) else Path(model))
    trained_with = _read_record(folder)
    recipe = read_config(folder / "recipe.toml", Recipe).with_stanza(None if stanza is None else fspath(stanza))
    annotators = [build(step) for step in recipe.steps]
    for annotator in annotators:
        if isinstance(annotator, Trainable):
            settings = annotator.settings.model_dump(mode="json")
            if changed := [
                name for name, old in trained_with.get(annotator.name, {}).items() if settings.get(name) != old
            ]:
                raise TlinkerError(
                    f"{folder / 'recipe.toml'}: {annotator.name} was trained with other {', '.join(changed)}. "
                    "Undo the change, or train anew with this recipe."
                )
            annotator.load(folder / annotator.name)
    for annotator in annotators:
        annotator.start()
    return Pipeline(annotators)


def save(folder: Path, recipe: Recipe, pipeline: Pipeline, record: Mapping[str, object]) -> None:
    trained_with = {}
    for annotator in pipeline.annotators:
        if isinstance(annotator, Trainable):
            annotator.save(folder / annotator.name)
            trained_with[annotator.name] = annotator.settings.model_dump(mode="json", exclude={"type"})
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
