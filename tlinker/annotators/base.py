"""What every annotator is."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from cassis import Cas
from pydantic import BaseModel, ConfigDict


class Annotator(ABC):
    """One step of a pipeline. It declares the types that it reads and adds, and the pipeline checks the chain."""

    # Unique within a pipeline; the default is the class name.
    name: str
    requires: Collection[str] = ()
    provides: Collection[str] = ()

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "name" not in vars(cls):
            cls.name = cls.__name__

    @abstractmethod
    def process(self, documents: Sequence[Cas]) -> None:
        """Add annotations to each CAS. What one document gets must not depend on the others."""


class Settings(BaseModel):
    """An annotator's table in a recipe."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    type: str


@dataclass(frozen=True)
class Runtime:
    """What belongs to a run and not to a model. `cache` is a folder for checkpoints and frozen encodings."""

    device: str = "auto"
    cache: Path | None = None

    def __post_init__(self) -> None:
        if self.device != "auto":
            from tlinker.models.devices import choose_device

            choose_device(self.device)


@dataclass(frozen=True)
class TrainingData:
    """`folds` has each document's fold. `first_stage` is a larger and rougher corpus, to be learned from first."""

    documents: Sequence[Cas]
    folds: Sequence[int]
    first_stage: Sequence[Cas] = ()


class BuiltIn(Annotator):
    """An annotator that a recipe can name."""

    settings: Settings
    runtime = Runtime()

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.name = settings.type

    def start(self) -> None:
        """Load the shared models that the settings name. Construction stays cheap, so recipes are checked at once."""


class Trainable(BuiltIn):
    """An annotator with weights of its own in the model folder. Those do not depend on its `free_settings`."""

    free_settings: Collection[str] = ()

    @abstractmethod
    def fit(self, data: TrainingData, seed: int) -> None:
        """Learn from the links that have a `relationType`."""

    @abstractmethod
    def save(self, folder: Path) -> None: ...

    @abstractmethod
    def load(self, folder: Path) -> None: ...
