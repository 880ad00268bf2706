"""A checked chain of annotators."""

import datetime
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from os import PathLike
from pathlib import Path
from typing import Any, cast

from tlinker.annotators.base import Annotator, BuiltIn
from tlinker.annotators.decoder import Decoder
from tlinker.errors import TlinkerError
from tlinker.pipeline.result import Result
from tlinker.tml_io import inputs, jsonl_reader, jsonl_writer, timeml_reader
from tlinker.tml_io.cas import READ_TYPES, mark_kept_labels, to_cas
from tlinker.tml_io.document import Document
from tlinker.typesystem.cas import Type, add


class Pipeline:
    """Annotators that run in turn over one CAS for each document. Get one from `tlinker.load`."""

    def __init__(self, annotators: Iterable[Annotator]) -> None:
        self._loaded_with: dict[str, Any] = {}
        self._finders: list[BuiltIn] = []
        self.annotators = tuple(annotators)
        check_chain(self.annotators)

    def with_annotator(self, annotator: Annotator) -> "Pipeline":
        """A new pipeline with that annotator just before the decoder, where it sees all that the others added."""
        extended = copy(self)
        extended.annotators = (*self.annotators[:-1], annotator, self.annotators[-1])
        check_chain(extended.annotators)
        return extended

    def annotate(self, path: str | PathLike[str], *, keep_labels: bool = False) -> Result:
        """Label the links of a file's one document. The labels that it already has are never looked at.

        With `keep_labels` they stay instead, and the other links get labels that agree with them.
        """
        return label(self, inputs.read_one(Path(path)), keep_labels)

    def annotate_string(self, timeml: str | bytes, *, keep_labels: bool = False) -> Result:
        """As `annotate`, for TimeML that is not in a file."""
        return label(self, timeml_reader.parse_string(timeml), keep_labels)

    def annotate_record(self, record: Mapping[str, Any], *, keep_labels: bool = False) -> Result:
        """As `annotate`, for what would be one line of JSON Lines."""
        return label(self, jsonl_reader.parse(jsonl_writer.as_line(record), Path("<record>"), 1), keep_labels)

    def extract(self, text: str, *, date: str | datetime.date | None = None) -> Result:
        """Find the events and times of plain text, link them, and label the links. `date` is when it was written."""
        from tlinker.pipeline import finding

        if not isinstance(text, str):
            raise TlinkerError(f"extract takes the text itself, not {type(text).__name__}. Give a str.")
        value, document = finding.checked_date(date), inputs.of_text(text, Path("<text>"))
        self._finders = self._finders or finding.load_finders(**self._loaded_with)
        completed, remarks = finding.complete(self._finders, document, value)
        result = label(self, completed, keep_labels=False)
        for message in (*remarks, *(f"left out: {what}." for what in document.uncarried)):
            add(result.cas, Type.REMARK, message=message)
        return result

    def __repr__(self) -> str:
        return f"<Pipeline {' -> '.join(annotator.name for annotator in self.annotators)}>"


def label(pipeline: Pipeline, document: Document, keep_labels: bool) -> Result:
    *others, decoder = pipeline.annotators
    cas = to_cas(document, cast(Decoder, decoder).labels)
    for annotator in others:
        annotator.process([cas])
    if keep_labels:
        mark_kept_labels(document, cas)
    decoder.process([cas])
    return Result(document, cas)


def check_chain(annotators: Sequence[Annotator]) -> None:
    check_types(annotators)
    if not annotators or not isinstance(annotators[-1], Decoder):
        raise TlinkerError("the chain does not end in a decoder, so it would give no labels. Put one last.")


def check_types(annotators: Sequence[Annotator]) -> None:
    available: set[str] = set(READ_TYPES)
    names = set()
    for annotator in annotators:
        if not isinstance(annotator, Annotator):
            raise TlinkerError(f"{annotator!r} is not an annotator. Give an instance of a subclass of Annotator.")
        if annotator.name in names:
            raise TlinkerError(f"two annotators are called {annotator.name!r}. Keep one, or give yours another name.")
        if isinstance(annotator.requires, str) or isinstance(annotator.provides, str):
            raise TlinkerError(f"{annotator.name!r} must list the types that it requires and provides. Use [...].")
        if missing := [name.rpartition(".")[2] for name in annotator.requires if name not in available]:
            raise TlinkerError(
                f"{annotator.name!r} requires {', '.join(missing)}, which nothing before it provides. "
                "Put an annotator that does earlier in the chain."
            )
        names.add(annotator.name)
        available.update(annotator.provides)
