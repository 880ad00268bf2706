"""Write English number words as digits."""

import re

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_CARDINALS = dict(zip(_SMALL, range(20), strict=True)) | dict(zip(_TENS, range(20, 100, 10), strict=True))
_IRREGULAR = {"one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth", "nine": "ninth"}
_ORDINALS = {
    (_IRREGULAR | {"twelve": "twelfth"}).get(word, re.sub("y$", "ie", word) + "th"): value
    for word, value in _CARDINALS.items()
}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 10**6}

_CARDINAL = "|".join([*_CARDINALS, *_SCALES])
_RUN = re.compile(rf"\b(?:(?:{_CARDINAL})\b(?: and(?= (?:{_CARDINAL})\b))? ?)*(?:(?:{'|'.join(_ORDINALS)})\b)?")
_CENTURIES = range(15, 21)


def in_digits(text: str) -> str:
    """For lower-case words with single spaces: "twenty first" is 21th, and "nineteen eighty four" 1984."""
    return _RUN.sub(lambda run: _digits(run[0].split()) + " " * run[0].endswith(" ") if run[0] else "", text)


def _digits(words: list[str]) -> str:
    numbers = [0]
    for word in (word for word in words if word != "and"):
        value = _CARDINALS.get(word, _ORDINALS.get(word, 0))
        if word in _SCALES:
            larger, smaller = divmod(numbers[-1], _SCALES[word])
            numbers[-1] = larger * _SCALES[word] + max(smaller, 1) * _SCALES[word]
        elif numbers[-1] % (10 if value < 10 else 100) == 0 and numbers[-1] != 10:
            numbers[-1] += value
        else:
            numbers.append(value)
    if len(numbers) == 2 and numbers[0] in _CENTURIES and numbers[1] >= 10:
        numbers = [100 * numbers[0] + numbers[1]]
    return " ".join(map(str, numbers)) + "th" * (words[-1] in _ORDINALS)
