"""What every annotator is."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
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


class BuiltIn(Annotator):
    """An annotator that a recipe can name."""

    settings: Settings

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.name = settings.type

    def start(self) -> None:
        """Load the shared models that the settings name. Construction stays cheap, so recipes are checked at once."""


class Trainable(BuiltIn):
    """An annotator with weights of its own in the model folder."""

    @abstractmethod
    def fit(self, documents: Sequence[Cas], seed: int) -> None:
        """Learn from the links that have a `relationType`."""

    @abstractmethod
    def save(self, folder: Path) -> None: ...

    @abstractmethod
    def load(self, folder: Path) -> None: ...
