"""From a time expression and its setting to a TIMEX3 type and value. The day of the run plays no part."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import Literal, NamedTuple

from tlinker.times.phrases import Phrase, read_phrase
from tlinker.times.values import days_of, is_impossible, span_of

Tense = Literal["past", "future"] | None

_PERIODS = {"second": "T#S", "minute": "T#M", "hour": "T#H", "day": "#D", "week": "#W", "month": "#M"}
_PERIODS |= {"quarter": "#Q", "year": "#Y"}
# Units that are written as so many of another, and what a fraction of a unit is written in.
_MULTIPLES = {"fortnight": (2, "week"), "decade": (10, "year"), "century": (100, "year"), "millennium": (1000, "year")}
_MULTIPLES |= {"weekend": (2, "day")}
_SMALLER = {"year": (12, "month"), "day": (24, "hour"), "hour": (60, "minute"), "minute": (60, "second")}
_VAGUE_PERIODS = {"decade": "PXDE", "century": "PXCE"}
_DAYS_IN = {"second": 1 / 86400, "minute": 1 / 1440, "hour": 1 / 24, "day": 1, "weekend": 7, "week": 7, "fortnight": 14}
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12, "decade": 120, "century": 1200, "millennium": 12000}
_UNITS = [*_DAYS_IN, *_MONTHS_IN]
_MIDDLE_MONTHS = {"SP": 4, "SU": 7, "FA": 10, "Q1": 2, "Q2": 5, "Q3": 8, "Q4": 11, "H1": 3, "H2": 9}
_BEFORE_THE_CALENDAR = {"bc", "bce", "b"}
_MONTHS_OF_NOTICE = 2
_YEARS_OF_NEWS = 25
_EVENING, _MORNING = 18, "06"
_NINE_MONTHS = timedelta(275)
_UNKNOWN = {"day": "XXXX-XX-XX", "week": "XXXX-WXX", "weekend": "XXXX-WXX-WE", "month": "XXXX-XX", "quarter": "XXXX-QX"}


class Setting(NamedTuple):
    """`then` is the first and last day of the time that the text named last, and `quarter` the first day of the one
    that it reports on. `clock` is that last time if it had one. `tense` is that of the expression's clause."""

    now: date | None = None
    then: tuple[date, date] | None = None
    tense: Tense = None
    quarter: date | None = None
    clock: datetime | None = None

    def after(self, value: str) -> "Setting":
        """For the expressions that follow one of this value."""
        days = days_of(value)
        is_reported = days and self.now and "Q" in value and self.now - _NINE_MONTHS < days[0] <= self.now
        span = span_of(value)
        clock = (span.start if ":" in value else None) if span else self.clock
        quarter = days[0] if days and is_reported else self.quarter
        return self._replace(then=days or self.then, quarter=quarter, clock=clock)


class Resolved(NamedTuple):
    type: str
    value: str


def day_of(value: str) -> date | None:
    """None unless the value lies within one day."""
    return days[0] if (days := days_of(value)) and days[0] == days[1] else None


def resolve(text: str, setting: Setting, time_type: str | None = None) -> Resolved | None:
    """None if the words name no time, or one that no calendar has. What needs a date that is not known has Xs.

    `time_type` decides only what the words leave open, as whether "the year" is a date or a duration.
    """
    phrase = read_phrase(text)
    if not _BEFORE_THE_CALENDAR.isdisjoint(phrase.unread):
        return None
    is_length = not phrase.is_offset and (time_type == "DURATION" or (time_type is None and _is_length(phrase)))
    if time_type == "SET" or phrase.recurs:
        value, found_type = _recurrence(phrase), "SET"
    elif phrase.amounts and is_length:
        value, found_type = _period(phrase), "DURATION"
    else:
        try:
            value = _point(phrase, setting)
        except (ValueError, OverflowError):
            return None
        found_type = "TIME" if phrase.part_of_day or ":" in (value or "") else "DATE"
    return Resolved(found_type, value) if value and not is_impossible(value) else None


def _is_length(phrase: Phrase) -> bool:
    is_placed = phrase.year or phrase.month or phrase.part_of_year or phrase.weekday
    return not is_placed and (phrase.step is None or any(count != 1 for count, _ in phrase.amounts))


def _period(phrase: Phrase) -> str:
    amounts = phrase.amounts[:1] if "or" in phrase.unread else phrase.amounts
    totals: dict[str, float] = defaultdict(float)
    for count, unit in sorted(amounts, key=lambda amount: -_UNITS.index(amount[1])):
        factor, base = _MULTIPLES.get(unit, (1, unit))
        if count is None:
            return _VAGUE_PERIODS.get(unit) or "P" + _PERIODS[base].replace("#", "X")
        whole, rest = divmod(count * factor, 1) if base in _SMALLER else (count * factor, 0)
        if whole or not rest:
            totals[base] += whole
        if rest:
            totals[_SMALLER[base][1]] += rest * _SMALLER[base][0]
    # TIMEX3 has weeks only by themselves.
    if "week" in totals and len(totals) > 1:
        totals["day"] += 7 * totals.pop("week")
    lengths = {unit: f"{totals[unit]:f}".rstrip("0").rstrip(".") for unit in reversed(_UNITS) if unit in totals}
    parts = (_PERIODS[unit].replace("#", length) for unit, length in lengths.items())
    days, _, times = "".join(parts).partition("T")
    return f"P{days}{'T' * bool(times)}{times.replace('T', '')}"


def _recurrence(phrase: Phrase) -> str | None:
    if phrase.weekday or phrase.part_of_day:
        day = f"XXXX-WXX-{phrase.weekday}" if phrase.weekday else "XXXX-XX-XX"
        return f"{day}T{phrase.part_of_day}" if phrase.part_of_day else day
    if phrase.month or phrase.part_of_year:
        return f"XXXX-{phrase.part_of_year or f'{phrase.month:02}'}" + (f"-{phrase.day:02}" if phrase.day else "")
    return _period(phrase) if phrase.amounts else None


def _point(phrase: Phrase, setting: Setting) -> str | None:
    if phrase.is_offset and (phrase.weekday or phrase.month or phrase.days is not None) and not phrase.amounts:
        # "Earlier Sunday" is still Sunday, unlike "the night before".
        phrase = replace(phrase, step=None, anchor="now")
    units = [unit for _, unit in phrase.amounts]
    origin = _origin(phrase, units, setting)
    if phrase.era:
        return phrase.era
    if setting.clock and (shift := _shift_of_clock(phrase)):
        return (setting.clock + shift).isoformat(timespec="minutes")
    if phrase.day and origin and not phrase.month:
        months = phrase.step if "month" in units else _turns(phrase.day - origin.day, None, setting.tense, cycle=30)
        first = _moved(origin, months or 0, "month")
        phrase = replace(phrase, year=first.year, month=first.month)
    if phrase.month or phrase.part_of_year:
        day = f"-{phrase.day:02}" if phrase.day is not None else ""
        year = _year_of(phrase, origin, setting.tense if origin == setting.now else "future")
        value = f"{year}-{phrase.part_of_year or f'{phrase.month:02}'}{day}"
        if day and units == ["week"] and (start := day_of(value)):
            return _unit_around(start, "week")
        return f"{value}T{phrase.part_of_day}" if day and phrase.part_of_day else value
    if quarter := _quarter_meant(phrase, units, setting):
        return _unit_around(quarter, "quarter")
    if phrase.year:
        return str(phrase.year)
    if phrase.weekday or phrase.days is not None or phrase.part_of_day:
        found = origin and _day_of(phrase, origin, setting)
        day = found.isoformat() if found else f"XXXX-WXX-{phrase.weekday}" if phrase.weekday else _UNKNOWN["day"]
        return f"{day}T{phrase.part_of_day}" if phrase.part_of_day else day
    if not phrase.amounts:
        return phrase.reference
    count, unit = phrase.amounts[0]
    if count is None:
        return phrase.reference or ("FUTURE_REF" if phrase.step == 1 else "PAST_REF")
    # "Election day" is some day, but not today.
    if origin is None or (phrase.step is None and phrase.unread and unit == "day"):
        return _UNKNOWN.get(unit, "XXXX")
    step = phrase.step
    if step is None:
        by_tense = {"past": -1, "future": 1, None: 0}[setting.tense]
        step = by_tense if count > 1 or unit == "weekend" else 0
    return _unit_around(_moved(origin, step * count, unit), unit)


def _shift_of_clock(phrase: Phrase) -> timedelta | None:
    """As in "five minutes later"."""
    lengths = {f"{unit}s": count for count, unit in phrase.amounts if count and unit in ("hour", "minute")}
    is_shift = phrase.is_offset and phrase.anchor == "then" and len(lengths) == len(phrase.amounts)
    return (phrase.step or 0) * timedelta(**lengths) if is_shift else None


def _origin(phrase: Phrase, units: list[str], setting: Setting) -> date | None:
    """The day to count from."""
    if setting.then is None:
        return setting.now
    first, last = setting.then
    if phrase.anchor == "then":
        # The day after 1921 is not known.
        return first if first == last or (units and _DAYS_IN.keys().isdisjoint(units)) else None
    if phrase.step is None and phrase.days is None and not (phrase.weekday or units):
        is_history = setting.now is None or first.year < setting.now.year - _YEARS_OF_NEWS
        if phrase.month and is_history and setting.tense != "future":
            return first
        if not (phrase.month or phrase.part_of_year) and first == last and (phrase.part_of_day or "")[:1].isdigit():
            is_past_midnight = setting.clock and setting.clock.hour >= _EVENING and str(phrase.part_of_day) < _MORNING
            return first + timedelta(1) if is_past_midnight else first
    return setting.now


def _quarter_meant(phrase: Phrase, units: list[str], setting: Setting) -> date | None:
    """Where a text reports on a quarter, "the period" is that one, and "a year earlier" the same one a year before."""
    is_named = "quarter" in units or "period" in phrase.unread
    reported = setting.quarter or (_moved(setting.now, -1, "quarter") if is_named and setting.now else None)
    if reported is None:
        return None
    if phrase.is_offset and phrase.amounts[:1] == [(1, "year")]:
        return _moved(reported, phrase.step or 0, "year")
    if is_named and (phrase.step is None or (phrase.anchor, phrase.step) == ("then", 0) or "period" in phrase.unread):
        return reported.replace(year=phrase.year or reported.year, day=1)
    return None


def _year_of(phrase: Phrase, origin: date | None, tense: Tense) -> str:
    if phrase.year or origin is None:
        return str(phrase.year or "XXXX")
    for count, unit in phrase.amounts:
        if unit == "year" and count:
            return str(origin.year + round((phrase.step or 0) * count))
    if phrase.part_of_year == "WI":
        # A winter has the year of its December.
        since_march = (origin.month - 3) % 12
        return str(origin.year - (origin.month < 3) + _turns(max(9 - since_march, 0), phrase.step, tense, cycle=12))
    if phrase.part_of_year:
        length = 3 if phrase.part_of_year[0] == "H" else 1
        ahead = _MIDDLE_MONTHS[phrase.part_of_year] - origin.month
        ahead = 0 if abs(ahead) <= length else ahead
    else:
        ahead = (phrase.month or 0) - origin.month
        if phrase.day and phrase.step is None and tense == "past":
            # Reports in the past tense often name a day that is soon to come.
            return str(origin.year + (_MONTHS_OF_NOTICE - ahead) // 12)
        if phrase.day and not ahead:
            ahead = (phrase.day > origin.day) - (phrase.day < origin.day) if phrase.step else 0
    return str(origin.year + _turns(ahead, phrase.step, tense, cycle=12))


def _day_of(phrase: Phrase, origin: date, setting: Setting) -> date:
    if phrase.days is not None:
        return origin + timedelta(phrase.days)
    if not phrase.weekday:
        return origin + timedelta(phrase.step or 0)
    ahead = phrase.weekday - origin.isoweekday()
    if any(unit == "week" for _, unit in phrase.amounts):
        return origin + timedelta(ahead + 7 * (phrase.step or 0))
    return origin + timedelta(ahead + 7 * _turns(ahead, phrase.step, setting.tense, cycle=7))


def _turns(ahead: int, step: int | None, tense: Tense, cycle: int) -> int:
    """How many years or weeks away a month or weekday is meant that lies so far ahead in the present one."""
    if step is not None:
        return step if step * ahead <= 0 else 0
    if tense is None:
        return -round(ahead / cycle)
    way = -1 if tense == "past" else 1
    return way if way * ahead < 0 else 0


def _moved(origin: date, count: float, unit: str) -> date:
    if unit in _DAYS_IN:
        return origin + timedelta(int(count * _DAYS_IN[unit]))
    year, month = divmod(12 * origin.year + origin.month - 1 + round(count * _MONTHS_IN[unit]), 12)
    return date(year, month + 1, 1)


_AROUND: dict[str, Callable[[date], str]] = {
    "week": lambda day: "{:04}-W{:02}".format(*day.isocalendar()),
    "weekend": lambda day: "{:04}-W{:02}-WE".format(*day.isocalendar()),
    "month": lambda day: day.isoformat()[:7],
    "quarter": lambda day: f"{day.year:04}-Q{(day.month + 2) // 3}",
    "year": lambda day: day.isoformat()[:4],
    "decade": lambda day: day.isoformat()[:3],
    "century": lambda day: day.isoformat()[:2],
    "millennium": lambda day: day.isoformat()[:1],
}


def _unit_around(day: date, unit: str) -> str:
    return _AROUND.get(unit, date.isoformat)(day)
