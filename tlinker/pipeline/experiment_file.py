"""An experiment is a TOML file of tables. Each row of a table is a recipe, run on the table's corpus and folds."""

import re
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, ValidationError, model_validator

from tlinker.annotators.selection import LinkSet
from tlinker.corpora.folds import FOLDS
from tlinker.errors import TlinkerError
from tlinker.pipeline.config import explained, find_config, read_config
from tlinker.pipeline.recipe import RECIPES, Fold, Recipe

EXPERIMENTS = Path(__file__).with_name("experiments")

# Annotator type -> setting -> value.
Changes = dict[str, dict[str, Any]]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Row(_Section):
    name: str
    recipe: str
    set: Changes = {}
    published: float | None = None
    against: str | None = None


class Table(_Section):
    """Either each group of folds in `held_out` is left out of `folds` in turn, or `test` is labelled."""

    name: str
    title: str = ""
    corpus: str
    folds: tuple[Fold, ...] = tuple(range(FOLDS))
    held_out: tuple[tuple[Fold, ...], ...] = ()
    test: str | None = None
    score_on: LinkSet = "all"
    seeds: tuple[NonNegativeInt, ...] = Field((0,), min_length=1)
    set: Changes = {}
    rows: tuple[Row, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if bool(self.held_out) == bool(self.test):
            raise ValueError("give either held_out or test")
        held_out = [fold for group in self.held_out for fold in group]
        if len(held_out) != len({*held_out} & {*self.folds}) or not all({*self.folds} - {*g} for g in self.held_out):
            raise ValueError("held_out must name folds from `folds`, each once, and leave some to train on")
        if len({*self.seeds}) < len(self.seeds):
            raise ValueError("name each seed once")
        _require_distinct([row.name for row in self.rows], "rows")
        for row in self.rows:
            if row.against not in (None, *(other.name for other in self.rows)):
                raise ValueError(f"row {row.name!r} is tested against {row.against!r}, which is no row of this table")
        return self


class Experiment(_Section):
    recipes: dict[str, Recipe] = Field({}, alias="recipe")
    tables: tuple[Table, ...] = Field(alias="table", min_length=1)

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        _require_distinct([table.name for table in self.tables], "tables")
        return self


def read_experiment(name_or_path: str) -> list[tuple[Table, list[Recipe]]]:
    """Each table with the recipes of its rows, all checked before any work starts."""
    path = find_config(name_or_path, EXPERIMENTS)
    experiment = read_config(path, Experiment)
    tables = [(table, [_recipe(experiment, table, row, path) for row in table.rows]) for table in experiment.tables]
    for table, recipes in tables:
        if unused := sorted(table.set.keys() - {step.type for recipe in recipes for step in recipe.steps}):
            raise TlinkerError(
                f"{path}: table {table.name!r}: no row has a {unused[0]!r} annotator. Check its spelling."
            )
    return tables


def folder_name(name: str) -> str:
    return re.sub(r"[^\w.+*]+", "-", name.lower()).replace("*", "-star").strip("-.") or "unnamed"


def _require_distinct(names: list[str], what: str) -> None:
    if len({*map(folder_name, names)}) < len(names):
        raise ValueError(f"two {what} have the same name but for case and punctuation; rename one")


def _recipe(experiment: Experiment, table: Table, row: Row, path: Path) -> Recipe:
    """The table's changes reach the annotators that the recipe has; the row's must all apply."""
    place = f"{path}: table {table.name!r}, row {row.name!r}"
    recipe = experiment.recipes.get(row.recipe)
    if recipe is None:
        files = [file for file in (RECIPES / f"{row.recipe}.toml", path.parent / row.recipe) if file.is_file()]
        if not files:
            raise TlinkerError(
                f"{place}: there is no recipe {row.recipe!r}. Name one of this file's, a bundled one or a file."
            )
        recipe = read_config(files[0], Recipe)
    content = recipe.model_dump(by_alias=True)
    steps = {step["type"]: step for step in content["annotator"]}
    if unknown := sorted(row.set.keys() - steps.keys()):
        raise TlinkerError(f"{place}: its recipe has no {unknown[0]!r} annotator. Choose from {', '.join(steps)}.")
    for name, step in steps.items():
        step.update(table.set.get(name, {}) | row.set.get(name, {}))
    try:
        return Recipe.model_validate(content, context={"folder": path.parent})
    except ValidationError as error:
        raise TlinkerError("\n".join(f"{place}: {explained(detail)}" for detail in error.errors())) from error
