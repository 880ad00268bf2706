"""A recipe lists the annotators of a chain and their settings."""

from pathlib import Path
from typing import Annotated

import tomli_w
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, field_validator

from tlinker.annotators.arguments import ArgumentAnnotator, ArgumentSettings
from tlinker.annotators.base import BuiltIn, Settings
from tlinker.annotators.baseline import Baseline, BaselineSettings
from tlinker.annotators.decoder import Decoder, DecoderSettings
from tlinker.annotators.liblinear import LiblinearAnnotator, LiblinearSettings
from tlinker.annotators.ranking import RankingAnnotator, RankingSettings
from tlinker.annotators.stanza import StanzaAnnotator, StanzaSettings
from tlinker.annotators.verb_pairs import VerbPairAnnotator, VerbPairSettings
from tlinker.corpora.folds import FOLDS
from tlinker.errors import TlinkerError
from tlinker.pipeline.chain import check_chain
from tlinker.pipeline.config import find_config, read_config

RECIPES = Path(__file__).with_name("recipes")

_ANNOTATORS: dict[type[Settings], type[BuiltIn]] = {
    StanzaSettings: StanzaAnnotator,
    ArgumentSettings: ArgumentAnnotator,
    RankingSettings: RankingAnnotator,
    VerbPairSettings: VerbPairAnnotator,
    LiblinearSettings: LiblinearAnnotator,
    BaselineSettings: Baseline,
    DecoderSettings: Decoder,
}
Step = Annotated[
    StanzaSettings
    | ArgumentSettings
    | RankingSettings
    | VerbPairSettings
    | LiblinearSettings
    | BaselineSettings
    | DecoderSettings,
    Field(discriminator="type"),
]
Fold = Annotated[int, Field(ge=0, lt=FOLDS)]


def build(step: Settings) -> BuiltIn:
    """The step's annotator, not yet trained."""
    return _ANNOTATORS[type(step)](step)


class Recipe(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    seed: NonNegativeInt = 0
    dev_folds: tuple[Fold, ...] = tuple(range(FOLDS))
    steps: tuple[Step, ...] = Field(alias="annotator")

    @field_validator("steps")
    @classmethod
    def _chains(cls, steps: tuple[Step, ...]) -> tuple[Step, ...]:
        try:
            check_chain([build(step) for step in steps])
        except TlinkerError as error:
            raise ValueError(str(error).removesuffix(".")) from error
        return steps

    def with_stanza(self, models: str | None) -> "Recipe":
        if models is None:
            return self
        steps = (StanzaSettings(models=models) if isinstance(step, StanzaSettings) else step for step in self.steps)
        return self.model_copy(update={"steps": tuple(steps)})

    def as_toml(self) -> str:
        """With every default spelled out, so that a stored model outlives a change of defaults."""
        table = self.model_dump(mode="json", by_alias=True, exclude_none=True)
        steps = [f"\n[[annotator]]\n{tomli_w.dumps(step)}" for step in table.pop("annotator")]
        return "".join([tomli_w.dumps(table), *steps])


def read_recipe(name_or_path: str) -> Recipe:
    return read_config(find_config(name_or_path, RECIPES), Recipe)
