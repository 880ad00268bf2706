"""The task of going from text to labelled links."""

import re
from dataclasses import dataclass
from functools import lru_cache

from tlinker.annotators.base import BuiltIn
from tlinker.errors import DocumentError, TlinkerError
from tlinker.eval.alignment import times_in_text
from tlinker.pipeline.annotation import ONE_AT_A_TIME, Annotate
from tlinker.pipeline.finding import checked_date, complete, load_finders
from tlinker.pipeline.tasks import Outcome
from tlinker.tml_io.document import Document, Format
from tlinker.tml_io.found import lacks_date

_DATE_PARTS = {"%Y": r"(?P<year>\d{4})", "%m": r"(?P<month>\d\d)", "%d": r"(?P<day>\d\d)"}


@dataclass(frozen=True)
class Extract:
    """`date_pattern` is part of a file's name, with %Y, %m and %d where its date stands."""

    annotate: Annotate
    finder: Annotate
    link_threshold: float | None = None
    date: str | None = None
    date_pattern: str | None = None

    def __post_init__(self) -> None:
        checked_date(self.date)
        if self.date_pattern is not None and any(self.date_pattern.count(part) != 1 for part in _DATE_PARTS):
            raise TlinkerError(f"the pattern {self.date_pattern!r} needs %Y, %m and %d, once each. Try %Y%m%d.")

    def start(self) -> None:
        self.annotate.start()
        with ONE_AT_A_TIME:
            _finders(self.finder, self.link_threshold)

    def apply(self, document: Document, to: Format, outcome: Outcome) -> bytes:
        date = self._date_of(document) if lacks_date(document) else None
        with ONE_AT_A_TIME:
            completed, remarks = complete(_finders(self.finder, self.link_threshold), document, date)
        outcome.warnings += (f"{document.place}: {remark}" for remark in remarks)
        outcome.tally.events += len(completed.events) - len(document.events)
        outcome.tally.times += len(times_in_text(completed)) - len(times_in_text(document))
        outcome.tally.lost.update(document.uncarried - completed.uncarried)
        return self.annotate.apply(completed, to, outcome)

    def _date_of(self, document: Document) -> str | None:
        if self.date_pattern is None:
            return self.date
        pattern = "".join(_DATE_PARTS.get(part, re.escape(part)) for part in re.split("(%[Ymd])", self.date_pattern))
        if not (match := re.search(pattern, document.path.name)):
            if self.date:
                return self.date
            raise DocumentError(
                f"{document.place}: its name has no {self.date_pattern}. Rename it, or give --date too."
            )
        try:
            return checked_date("{year}-{month}-{day}".format_map(match.groupdict()))
        except TlinkerError as error:
            raise DocumentError(f"{document.place}: by its name, {error}") from error


@lru_cache(maxsize=1)
def _finders(model: Annotate, link_threshold: float | None) -> list[BuiltIn]:
    return load_finders(model.model, model.stanza, model.encoder, model.device, link_threshold)
