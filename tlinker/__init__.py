"""tlinker says how the events and times in a document are ordered.

The names in `__all__` are the public API; all else is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from tlinker.errors import TlinkerError
from tlinker.version import __version__

if TYPE_CHECKING:
    from tlinker.annotators.base import Annotator
    from tlinker.pipeline.chain import Pipeline
    from tlinker.pipeline.model_folder import load
    from tlinker.pipeline.result import Entity, LabelledLink, Result
    from tlinker.typesystem.cas import Type, select
    from tlinker.typesystem.links import add_distribution

__all__ = [
    "Annotator",
    "Entity",
    "LabelledLink",
    "Pipeline",
    "Result",
    "TlinkerError",
    "Type",
    "__version__",
    "add_distribution",
    "load",
    "select",
]

# Imported on first use, so that `tlinker --help` and `tlinker score` start at once.
_HOMES = {
    "Annotator": "annotators.base",
    "Entity": "pipeline.result",
    "LabelledLink": "pipeline.result",
    "Pipeline": "pipeline.chain",
    "Result": "pipeline.result",
    "Type": "typesystem.cas",
    "add_distribution": "typesystem.links",
    "load": "pipeline.model_folder",
    "select": "typesystem.cas",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'tlinker' has no attribute {name!r}")
    return getattr(import_module(f"tlinker.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
