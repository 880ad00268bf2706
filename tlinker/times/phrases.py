"""What an English time expression says by itself, before any calendar is looked at.

Each rule reads one part, such as a weekday or an amount, and takes it out of the text. So parts combine freely.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from tlinker.times.numbers import in_digits

_MONTHS = "january february march april may june july august september october november december".split()
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_UNITS = "second minute hour day weekend week fortnight month quarter year decade century millennium".split()
_DAY_PARTS = {"morning": "MO", "afternoon": "AF", "evening": "EV", "night": "NI", "overnight": "NI"}
_DAY_PARTS |= {"dawn": "MO", "sunrise": "MO", "dusk": "EV", "sunset": "EV"}
_SEASONS = {"spring": "SP", "summer": "SU", "fall": "FA", "autumn": "FA", "winter": "WI"}
_DAYS = {"today": 0, "tonight": 0, "yesterday": -1, "tomorrow": 1}
_EVERY = {"hourly": "hour", "daily": "day", "nightly": "day", "weekly": "week", "monthly": "month"}
_EVERY |= {"quarterly": "quarter", "yearly": "year", "annual": "year", "annually": "year"}
_HOLIDAYS = {"christmas eve": (12, 24), "christmas": (12, 25), "new year's eve": (12, 31), "new year's day": (1, 1)}
_FILLERS = "a an the of on in at early late mid end beginning start about around".split()
_DECADES = "twenties thirties forties fifties sixties seventies eighties nineties".split()


@dataclass
class Phrase:
    """`amounts` are numbers of units, None for "some". `step` is -1, 0 or 1 for "last", "this" and "next".

    `anchor` is what a step or an amount counts from: the document time, or the time that was named before.
    """

    year: int | None = None
    month: int | None = None
    day: int | None = None
    weekday: int | None = None
    part_of_year: str | None = None
    part_of_day: str | None = None
    era: str | None = None
    days: int | None = None
    amounts: list[tuple[float | None, str]] = field(default_factory=list)
    step: int | None = None
    anchor: Literal["now", "then"] = "now"
    is_offset: bool = False
    recurs: bool = False
    reference: str | None = None
    unread: list[str] = field(default_factory=list)


def _names(names: list[str]) -> str:
    """In full, or cut to three letters or more."""
    return "|".join(name[:length] for name in names for length in (len(name), 5, 4, 3))


def _number(names: list[str], word: str) -> int:
    return next(number for number, name in enumerate(names, 1) if name.startswith(word))


def _year(digits: str) -> int:
    return int(digits) + (0 if len(digits) == 4 else 1900 if int(digits) > 30 else 2000)


def _numeric_date(first: str, second: str, year: str) -> dict[str, Any]:
    """Month first, unless that cannot be."""
    month, day = (int(second), int(first)) if int(first) > 12 else (int(first), int(second))
    return {"year": _year(year), "month": month, "day": day}


def _clock(hour: str, minute: str | None, half: str | None) -> dict[str, Any]:
    hours = int(hour) % 12 + 12 * (half == "p") if half else int(hour)
    return {"part_of_day": f"{hours:02}:{minute or '00'}"}


def _if_many(plural: str | None) -> dict[str, Any]:
    return {"recurs": True} if plural else {}


def _amount(count: str | None, half: str | None, unit: str, plural: str | None) -> dict[str, Any]:
    known = {"a": 1.0, "an": 1.0, "half": 0.5, "half a": 0.5, "half an": 0.5, "couple": 2.0, "couple of": 2.0}
    number = known.get(count or "") or (float(count) if count else None if plural else 1.0)
    return {"amounts": [(number + 0.5 if number and half else number, unit)]}


_MONTH = f"({_names(_MONTHS)})"
_DAY = r"(\d\d?)(?:st|nd|rd|th)?"
_STAMP = r"(\d{4}-\d\d-\d\d)[t ](\d\d:\d\d)(?::\d\d(?:\.\d+)?)?(?:z|[+-]\d\d:?\d\d)?"
# TIMEX3 has no value for a range, so its first day stands for it.
_TO_DAY = r" ?(?:[-\N{EN DASH}]|to|and) ?\d\d?(?:st|nd|rd|th)?\b"
_RANGE_OF_DAYS = rf"\b((?:{_names(_MONTHS)})\.? \d\d?){_TO_DAY}|\b(\d\d?){_TO_DAY}(?= (?:{_names(_MONTHS)})\b)"
_Rule = tuple[str, Callable[..., dict[str, Any]]]
_RULES: tuple[_Rule, ...] = (
    (r"(\d{4})[ /](\d\d)[ /](\d\d)", lambda y, m, d: {"year": int(y), "month": int(m), "day": int(d)}),
    (r"(\d\d?)[ /](\d\d?)[ /](\d{4}|\d\d)", _numeric_date),
    (r"(\d\d?)(?:[: ](\d\d))?(?::\d\d)? ?([ap]) ?m", _clock),
    (r"(\d\d?):?(\d\d)(?= ?(?:gmt|utc|[ecmp][sd]?t)\b)()", _clock),
    (r"(\d\d?)(?::(\d\d)(?::\d\d)?| o'clock|(?= in the (?:morning|afternoon|evening)))()", _clock),
    (r"(noon|midday|midnight)", lambda word: {"part_of_day": "24:00" if word == "midnight" else "12:00"}),
    (f"({'|'.join(_HOLIDAYS)})(?: day)?", lambda name: dict(zip(("month", "day"), _HOLIDAYS[name], strict=True))),
    (r"(\d\d?)(?:st|nd|rd|th) century", lambda nth: {"era": f"{int(nth) - 1:02}"}),
    (r"(\d\d)?(\d)0'?s", lambda century, decade: {"era": f"{century or 19}{decade}"}),
    (f"({'|'.join(_DECADES)})", lambda word: {"era": f"19{_number(_DECADES, word) + 1}"}),
    (
        r"(?![34].. (?:fiscal )?half)([1-4])(?:st|nd|rd|th) (?:fiscal )?(quarter|half)",
        lambda nth, part: {"part_of_year": part[0].upper() + nth},
    ),
    (rf"{_MONTH} (?:the )?{_DAY}", lambda month, day: {"month": _number(_MONTHS, month), "day": int(day)}),
    (rf"{_DAY} (?:of )?{_MONTH}", lambda day, month: {"month": _number(_MONTHS, month), "day": int(day)}),
    (r"the (\d\d?)(?:st|nd|rd|th)(?= *$| of)", lambda day: {"day": int(day)}),
    (_MONTH, lambda month: {"month": _number(_MONTHS, month)}),
    (
        f"({_names(_WEEKDAYS)})(s)?",
        lambda day, many: {"weekday": _number(_WEEKDAYS, day), **_if_many(many)},
    ),
    (f"({'|'.join(_SEASONS)})s?", lambda season: {"part_of_year": _SEASONS[season]}),
    (r"day (before yesterday|after tomorrow)", lambda way: {"days": -2 if way[0] == "b" else 2}),
    (r"tonight", lambda: {"days": 0, "part_of_day": "NI"}),
    (f"({'|'.join(_DAYS)})", lambda word: {"days": _DAYS[word]}),
    (f"({'|'.join(_DAY_PARTS)})(s)?", lambda part, many: {"part_of_day": _DAY_PARTS[part], **_if_many(many)}),
    (rf"([12]\d{{3}})(?! (?:{'|'.join(_UNITS)})s)", lambda year: {"year": int(year)}),
    (f"({'|'.join(_EVERY)})", lambda word: {"amounts": [(1.0, _EVERY[word])], "recurs": True}),
    (
        r"(?:(\d+(?:\.\d+)?|an?|half(?: an?)?|couple(?: of)?)( and a half| 1/2)? "
        r"(?:(?:more|full|fiscal|straight|trading|business|consecutive) )?)?"
        f"({'|'.join(_UNITS)})(s)?",
        _amount,
    ),
    (r"'(\d\d)", lambda year: {"year": _year(year)}),
    (r"each|every|per", lambda: {"recurs": True}),
    (r"ago", lambda: {"step": -1, "is_offset": True}),
    (r"from now|hence|^in(?= *$)", lambda: {"step": 1, "is_offset": True}),
    (r"(?:earlier|later)(?= (?:this|last|next|in)\b)|(?:before|after)(?= \w)", dict),
    (r"earlier|before", lambda: {"step": -1, "is_offset": True, "anchor": "then"}),
    (r"later|after", lambda: {"step": 1, "is_offset": True, "anchor": "then"}),
    (r"previous|prior|preceding", lambda: {"step": -1, "anchor": "then"}),
    (r"following|the next(?= *$)", lambda: {"step": 1, "anchor": "then"}),
    (r"last|past|latest", lambda: {"step": -1}),
    (r"next|coming", lambda: {"step": 1}),
    (r"that|same", lambda: {"step": 0, "anchor": "then"}),
    (r"this|current", lambda: {"step": 0}),
)
_REFERENCES = {
    "PRESENT_REF": r"now|currently|current|present|presently|moment|these days|nowadays|this (?:time|point)|already",
    "PAST_REF": r"recent|recently|past|previously|formerly|former|once|lately|earlier|ago|then|(?:that|the) time",
    "FUTURE_REF": r"future|soon|later|coming|someday|some day|eventually|(?:near|short|long) term",
}


def read_phrase(text: str) -> Phrase:
    plain = re.sub(r"(?<=\d),(?=\d{3})", "", text.lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'"))
    plain = re.sub(_STAMP, r"\1 \2", plain)
    plain = re.sub(_RANGE_OF_DAYS, lambda match: match[1] or match[2], plain)
    plain = " ".join(re.sub(r"[^\w':/.]|\.(?!\d)", " ", plain).split())
    plain = re.sub(r"\b(centur|millenni)(?:ies|a)\b", lambda m: {"c": "centurys", "m": "millenniums"}[m[0][0]], plain)
    plain = re.sub(r"\b(?:an?|one) (\w+) and a half\b", r"1.5 \1s", plain).replace("every other", "every 2")
    # A second is a unit unless something follows it.
    rest = in_digits(re.sub(r"\bsecond$", "secondx", plain)).replace("secondx", "second")
    phrase = Phrase(
        reference=next((r for r, words in _REFERENCES.items() if re.search(rf"\b(?:{words})\b", rest)), None)
    )
    said: set[str] = set()
    for pattern, meaning in _RULES:
        bounded = rf"(?<![\w.])(?:{pattern})(?![\w:]|\.\d)"
        for match in re.finditer(bounded, rest):
            for name, value in meaning(*match.groups()).items():
                if name == "amounts":
                    phrase.amounts += value
                elif name not in said:
                    setattr(phrase, name, value)
                    said.add(name)
                elif name == "part_of_day" and value in ("AF", "EV", "NI"):
                    phrase.part_of_day = _after_noon(phrase.part_of_day)
        rest = re.sub(bounded, "", rest)
    # A season or a quarter has no days, so a whole date outranks it.
    if phrase.part_of_year and phrase.day is not None:
        phrase.part_of_year, phrase.day = (None, phrase.day) if phrase.month else (phrase.part_of_year, None)
    phrase.unread = [word for word in rest.split() if word not in _FILLERS]
    return phrase


def _after_noon(clock: str | None) -> str | None:
    """As in "7 o'clock in the evening"."""
    return f"{int(clock[:2]) + 12}{clock[2:]}" if clock and clock[:2].isdigit() and int(clock[:2]) < 12 else clock
