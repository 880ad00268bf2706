"""The task of labelling documents with a model."""

import hashlib
import threading
from dataclasses import dataclass
from functools import lru_cache

from tlinker import pretrained
from tlinker.annotators.base import Runtime
from tlinker.annotators.stanza import StanzaSettings
from tlinker.atomic import checksum
from tlinker.pipeline.chain import Pipeline, label
from tlinker.pipeline.model_folder import folder_of, load, stored_recipe
from tlinker.pipeline.result import labelled_links, written
from tlinker.pipeline.tasks import Outcome
from tlinker.relations.labels import UNLABELLED
from tlinker.tml_io import outputs
from tlinker.tml_io.document import Document, Format
from tlinker.version import __version__

_LARGEST_READ = 50_000_000


@dataclass(frozen=True)
class Annotate:
    """`version` tells the model from any other that was ever at its place."""

    model: str
    version: str
    stanza: str | None = None
    encoder: str | None = None
    device: str = "auto"
    keep_labels: bool = False

    def start(self) -> None:
        with ONE_AT_A_TIME:
            _pipeline(self)

    def apply(self, document: Document, to: Format, outcome: Outcome) -> bytes:
        with ONE_AT_A_TIME:
            result = label(_pipeline(self), document, self.keep_labels)
        content = written(document, result.cas, to)
        outcome.warnings += result.warnings
        outcome.tally.lost.update(outputs.losses(document, document.links, to))
        for link, old in zip(labelled_links(document, result.cas), document.links, strict=True):
            if link is old:
                outcome.tally.kept += document.resolves(link)
            elif link.label == UNLABELLED:
                outcome.tally.unlabelled[document.kind_of(link)] += 1
            else:
                outcome.tally.links += 1
        return content


# A Dask worker may have several threads, and a pipeline is for one.
ONE_AT_A_TIME = threading.Lock()


@lru_cache(maxsize=1)
def _pipeline(task: Annotate) -> Pipeline:
    return load(task.model, stanza=task.stanza, encoder=task.encoder, device=task.device)


def annotating(model: str, stanza: str | None, encoder: str | None, device: str, keep_labels: bool) -> Annotate:
    """The task of labelling with that model, checked as far as can be without loading it, and valid in any folder."""
    Runtime(device)
    folder = folder_of(model)
    recipe = stored_recipe(model).with_models(stanza, encoder)
    settings = {name: value for step in recipe.steps for name, value in step if name in ("models", "encoder")}
    shared = [pretrained.locate(value) for step in recipe.steps for name, value in step if name in settings]
    version = hashlib.sha256(f"{__version__}{recipe.as_toml()}".encode())
    for path in (path for place in (folder, *shared) for path in sorted(place.rglob("*")) if path.is_file()):
        status = path.stat()
        is_large = status.st_size > _LARGEST_READ
        version.update(repr((status.st_size, status.st_mtime_ns) if is_large else checksum(path)).encode())
    stanza = stanza and next((step.models for step in recipe.steps if isinstance(step, StanzaSettings)), stanza)
    place = model if pretrained.is_bundled(model) else str(folder.resolve())
    return Annotate(place, version.hexdigest(), stanza, encoder and settings["encoder"], device, keep_labels)
