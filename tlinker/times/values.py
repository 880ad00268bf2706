"""TIMEX3 values as half-open spans of calendar time."""

import re
from collections.abc import Callable, Iterable
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from tlinker.relations.labels import CONDITIONS


class Span(NamedTuple):
    start: datetime
    end: datetime


_SEASON_STARTS = {"SP": 3, "SU": 6, "FA": 9, "WI": 12}
_DAY_PARTS = {"MO": (5, 12), "MI": (11, 13), "AF": (12, 18), "EV": (17, 22), "NI": (20, 24), "DT": (6, 18)}
_REFERENCES = {"PAST_REF": "BEFORE", "PRESENT_REF": "INCLUDES", "FUTURE_REF": "AFTER"}


def _months(year: int, first: int, count: int) -> Span:
    extra_years, end_month = divmod(first - 1 + count, 12)
    return Span(datetime(year, first, 1), datetime(year + extra_years, end_month + 1, 1))


def _lasting(start: datetime, **length: int) -> Span:
    return Span(start, start + timedelta(**length))


def _years(digits: str) -> Span:
    """Four digits are a year, three a decade, two a century."""
    years = 10 ** (4 - len(digits))
    return _months(int(digits) * years, 1, 12 * years)


def _week(year: str, week: str, part: str | None) -> Span:
    first_day, days = (1, 7) if part is None else (6, 2) if part == "WE" else (int(part), 1)
    return _lasting(datetime.fromisocalendar(int(year), int(week), first_day), days=days)


def _day_part(day: str, part: str) -> Span:
    first, last = _DAY_PARTS[part]
    return _lasting(datetime.fromisoformat(day) + timedelta(hours=first), hours=last - first)


def _clock(day: str, hour: str, minute: str | None, second: str | None) -> Span:
    offset = timedelta(hours=int(hour), minutes=int(minute or 0), seconds=int(second or 0))
    return _lasting(datetime.fromisoformat(day) + offset, seconds=1 if second else 60 if minute else 3600)


_DAY = r"(\d{4}-\d\d-\d\d)"
_ZONE = r"Z|[+-]\d\d:?\d\d"
_FORMS: tuple[tuple[str, Callable[..., Span]], ...] = (
    (r"(\d{2,4})X{0,2}", _years),
    (r"(\d{4})-(\d\d)", lambda year, month: _months(int(year), int(month), 1)),
    (r"(\d{4})-Q([1-4])", lambda year, quarter: _months(int(year), 3 * int(quarter) - 2, 3)),
    (r"(\d{4})-H([12])", lambda year, half: _months(int(year), 6 * int(half) - 5, 6)),
    (r"(\d{4})-(SP|SU|FA|WI)", lambda year, season: _months(int(year), _SEASON_STARTS[season], 3)),
    (r"(\d{4})-W(\d\d?)(?:-(WE|[1-7]))?", _week),
    (r"(\d{8})", lambda day: _lasting(datetime.fromisoformat(day), days=1)),
    (_DAY, lambda day: _lasting(datetime.fromisoformat(day), days=1)),
    (_DAY + r"T(MO|MI|AF|EV|NI|DT)", _day_part),
    (_DAY + r"T([01]\d|2[0-4])(?::([0-5]\d)(?::([0-5]\d))?)?" + f"(?:{_ZONE})?", _clock),
)


@lru_cache(maxsize=4096)
def span_of(value: str) -> Span | None:
    """None for values with no place on the calendar: durations, sets, unknown parts, impossible dates."""
    for pattern, build in _FORMS:
        if match := re.fullmatch(pattern, value):
            try:
                return build(*match.groups())
            except (ValueError, OverflowError):
                return None
    return None


def is_impossible(value: str) -> bool:
    """Whether it is written as a date or a time of day, and no calendar has it."""
    written = re.fullmatch(r"[\dX]{4}-(\d\d(-\d\d(T\d\d(:\d\d){0,2})?)?|W\d\d?(-\d)?|[QH]\d)", value)
    return bool(written) and not any(
        span_of(year + value[4:]) for year in (["2000", "2004"] if "X" in value else [value[:4]])
    )


def compare(first: str, second: str) -> str | None:
    """The label of a link from one value to another; None if either has no span or the spans partly overlap.

    Neighbouring spans count as BEFORE and AFTER, and a span inside another as IS_INCLUDED even where they
    share an end, as TimeBank has them.
    """
    one, other = span_of(first), span_of(second)
    return compare_spans(one, other) if one and other and len(zones_of([first, second])) < 2 else None


def zones_of(values: Iterable[str]) -> set[str]:
    """The time zones that the values name. Spans are local, so those of different zones cannot be compared."""
    return {match[1] for value in values if (match := re.search(f"T.*?({_ZONE})$", value))}


def compare_spans(one: Span, other: Span) -> str | None:
    for label in ("SIMULTANEOUS", "BEFORE", "AFTER", "INCLUDES", "IS_INCLUDED"):
        if all(_loosely(one[ours], order, other[theirs]) for ours, order, theirs in CONDITIONS[label]):
            return label
    return None


def compare_to_document_time(value: str, document_time: str) -> str | None:
    """As `compare`, but PAST_REF, PRESENT_REF and FUTURE_REF have a place too."""
    return _REFERENCES.get(value) or compare(value, document_time)


def _loosely(first: datetime, order: str, second: datetime) -> bool:
    return first == second or order == ("<" if first < second else ">")


def days_of(value: str) -> tuple[date, date] | None:
    """The first and the last day that a value covers."""
    span = span_of(value)
    return span and (span.start.date(), (span.end - timedelta(seconds=1)).date())
