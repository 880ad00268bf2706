"""A recipe lists the annotators of a chain and their settings."""

from pathlib import Path
from typing import Annotated

import tomli_w
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, ValidationInfo, field_validator

from tlinker.annotators.arguments import ArgumentAnnotator, ArgumentSettings
from tlinker.annotators.base import BuiltIn, Runtime, Settings
from tlinker.annotators.baseline import Baseline, BaselineSettings
from tlinker.annotators.decoder import Decoder, DecoderSettings
from tlinker.annotators.encoder_annotator import EncoderSettings
from tlinker.annotators.entities import EntityAnnotator, EntitySettings
from tlinker.annotators.hyperbolic import HyperbolicAnnotator, HyperbolicSettings
from tlinker.annotators.liblinear import LiblinearAnnotator, LiblinearSettings
from tlinker.annotators.link_finder import LinkFinder, LinkFinderSettings
from tlinker.annotators.places import anchored_path
from tlinker.annotators.poincare import PoincareAnnotator, PoincareSettings
from tlinker.annotators.ranking import RankingAnnotator, RankingSettings
from tlinker.annotators.stanza import StanzaAnnotator, StanzaSettings
from tlinker.annotators.time_values import TimeValueAnnotator, TimeValueSettings
from tlinker.annotators.verb_pairs import VerbPairAnnotator, VerbPairSettings
from tlinker.corpora.folds import FOLDS
from tlinker.errors import TlinkerError
from tlinker.eval.scoring import Metric
from tlinker.pipeline.chain import check_chain, check_types
from tlinker.pipeline.config import find_config, read_config
from tlinker.relations import label_sets
from tlinker.relations.labels import LabelSet

RECIPES = Path(__file__).with_name("recipes")

_ANNOTATORS: dict[type[Settings], type[BuiltIn]] = {
    StanzaSettings: StanzaAnnotator,
    TimeValueSettings: TimeValueAnnotator,
    EntitySettings: EntityAnnotator,
    LinkFinderSettings: LinkFinder,
    ArgumentSettings: ArgumentAnnotator,
    RankingSettings: RankingAnnotator,
    VerbPairSettings: VerbPairAnnotator,
    LiblinearSettings: LiblinearAnnotator,
    HyperbolicSettings: HyperbolicAnnotator,
    PoincareSettings: PoincareAnnotator,
    BaselineSettings: Baseline,
    DecoderSettings: Decoder,
}
Step = Annotated[
    StanzaSettings
    | TimeValueSettings
    | EntitySettings
    | LinkFinderSettings
    | ArgumentSettings
    | RankingSettings
    | VerbPairSettings
    | LiblinearSettings
    | HyperbolicSettings
    | PoincareSettings
    | BaselineSettings
    | DecoderSettings,
    Field(discriminator="type"),
]
Fold = Annotated[int, Field(ge=0, lt=FOLDS)]


def build(step: Settings, runtime: Runtime | None = None) -> BuiltIn:
    """The step's annotator, not yet trained."""
    annotator = _ANNOTATORS[type(step)](step)
    annotator.runtime = runtime or Runtime()
    return annotator


class Recipe(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    seed: NonNegativeInt = 0
    metric: Metric = "awareness"
    labels: str = "timeml"
    dev_folds: tuple[Fold, ...] = tuple(range(FOLDS))
    steps: tuple[Step, ...] = Field(alias="annotator")

    @field_validator("labels")
    @classmethod
    def _readable(cls, name: str, info: ValidationInfo) -> str:
        place = name if name in label_sets.NAMES else anchored_path(name, info)
        try:
            label_sets.read_label_set(place)
        except TlinkerError as error:
            raise ValueError(str(error).removesuffix(".")) from error
        return place

    @property
    def label_set(self) -> LabelSet:
        return label_sets.read_label_set(self.labels)

    @field_validator("steps")
    @classmethod
    def _chains(cls, steps: tuple[Step, ...]) -> tuple[Step, ...]:
        finders = [step for step in steps if isinstance(step, EntitySettings | LinkFinderSettings)]
        if finders and not (isinstance(steps[0], StanzaSettings) and isinstance(steps[-1], LinkFinderSettings)):
            raise ValueError("a recipe that finds entities or links must start with stanza and end in links")
        try:
            (check_types if finders else check_chain)([build(step) for step in steps])
        except TlinkerError as error:
            raise ValueError(str(error).removesuffix(".")) from error
        return steps

    @property
    def decoder(self) -> DecoderSettings:
        return next(step for step in self.steps if isinstance(step, DecoderSettings))

    @property
    def finds(self) -> bool:
        """Whether it finds entities and links for another model to label."""
        return isinstance(self.steps[-1], LinkFinderSettings)

    @property
    def has_encoder(self) -> bool:
        return any(isinstance(step, EncoderSettings) for step in self.steps)

    def device_name(self, device: str) -> str:
        """Where the chain trains when it is asked to use that device."""
        if not self.has_encoder:
            return "cpu"
        from tlinker.models.devices import choose_device

        return choose_device(device).type

    def with_models(self, stanza: str | None, encoder: str | None) -> "Recipe":
        """With other Stanza models or another copy of the encoder, where those are given."""
        if encoder is not None and not self.has_encoder:
            raise TlinkerError(f"this model has no encoder for {encoder} to replace. Leave out --encoder.")

        def changed(step: Settings) -> Settings:
            if stanza is not None and isinstance(step, StanzaSettings):
                return StanzaSettings(models=stanza)
            if encoder is not None and isinstance(step, EncoderSettings):
                return step.model_validate(step.model_dump() | {"encoder": encoder})
            return step

        return self.model_copy(update={"steps": tuple(map(changed, self.steps))})

    def as_toml(self) -> str:
        """With every default spelled out, so that a stored model outlives a change of defaults."""
        table = self.model_dump(mode="json", by_alias=True, exclude_none=True)
        steps = [f"\n[[annotator]]\n{tomli_w.dumps(step)}" for step in table.pop("annotator")]
        return "".join([tomli_w.dumps(table), *steps])


def read_recipe(name_or_path: str) -> Recipe:
    return read_config(find_config(name_or_path, RECIPES), Recipe)
