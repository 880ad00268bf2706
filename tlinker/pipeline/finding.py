"""Find what a document lacks before its links can be labelled: events, times, their values, and the links."""

import datetime
from collections.abc import Sequence
from pathlib import Path

from tlinker import pretrained
from tlinker.annotators.base import BuiltIn, Runtime
from tlinker.annotators.link_finder import LinkFinderSettings
from tlinker.errors import TlinkerError
from tlinker.pipeline.model_folder import load_annotators, stored_recipe
from tlinker.times.values import span_of
from tlinker.tml_io import found
from tlinker.tml_io.cas import to_cas
from tlinker.tml_io.document import Document
from tlinker.typesystem.cas import Type, select


def load_finders(
    model: str | Path = pretrained.FINDER_MODEL,
    stanza: str | None = None,
    encoder: str | None = None,
    device: str = "auto",
    link_threshold: float | None = None,
) -> list[BuiltIn]:
    recipe = stored_recipe(model).with_models(stanza, encoder)
    if not recipe.finds:
        raise TlinkerError(f"{model}: labels links and finds none. Give a model of the recipe `extract`.")
    finders = load_annotators(model, recipe, Runtime(device))
    if link_threshold is not None and isinstance(settings := finders[-1].settings, LinkFinderSettings):
        finders[-1].settings = settings.model_copy(update={"threshold": link_threshold})
    return finders


def checked_date(date: str | datetime.date | None) -> str | None:
    value = date.isoformat()[:19] if isinstance(date, datetime.date) else date
    if value is not None and not (isinstance(value, str) and span_of(value) and len(value) >= len("2013-03-22")):
        raise TlinkerError(f"{value!r} is no date. Write it as 2013-03-22, or 2013-03-22T14:30.")
    return value


def complete(finders: Sequence[BuiltIn], original: Document, date: str | None) -> tuple[Document, list[str]]:
    """The document with unlabelled links, and what the finders have to say about it."""
    document = found.dated(original, date)
    cas = to_cas(document)
    for annotator in finders:
        annotator.process([cas])
    return found.completed(original, document, cas), [remark.message for remark in select(cas, Type.REMARK)]
