"""What every annotator is."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Annotated

from cassis import Cas
from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationInfo

from tlinker import pretrained


class Annotator(ABC):
    """One step of a pipeline. It declares the types that it reads and adds, and the pipeline checks the chain."""

    requires: Collection[str] = ()
    provides: Collection[str] = ()

    @property
    def name(self) -> str:
        """Unique within a pipeline. A subclass may set it as a plain attribute; the default is the class name."""
        return type(self).__name__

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

    @property
    def name(self) -> str:
        return self.settings.type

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


def _anchored(place: str, info: ValidationInfo) -> str:
    if pretrained.is_bundled(place) or place.startswith("official:"):
        return place
    return str(((info.context or {}).get("folder", Path()) / Path(place).expanduser()).resolve())


# A bundled name, or a path. In a recipe file a relative path starts from the file's folder.
Place = Annotated[str, AfterValidator(_anchored)]
