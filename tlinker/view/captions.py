"""The few words by which an event or a time is recognised away from its text."""

import re
from typing import NamedTuple

from tlinker.tml_io.document import Document

_REACH = 60
_WORD = r"[\w$%'\N{RIGHT SINGLE QUOTATION MARK}-]+(?:[,:]\d+|\.\w+)*"
_GAP = r"(?:[^\S\n]+\n?|\n)[^\S\n]*"
_BEFORE = re.compile(rf"(?<!\S)(?:{_WORD}{_GAP}){{1,3}}\Z")
_AFTER = re.compile(rf"(?:{_GAP}{_WORD}){{1,3}}")
# Words that open another clause, and words that leave a caption hanging if it ends in them.
_JOINERS = frozenset(
    "after although and as because before but if once or since that until when which while who".split()
)
_LEANERS = frozenset("a an at by for from his her in its last next of on the their to with".split())


class Caption(NamedTuple):
    before: str
    words: str
    after: str


def caption_of(document: Document, name: str) -> Caption:
    """An event with the words around it, and a time with its value."""
    mention = document.mention_of(name)
    words, value = " ".join(document.words_of(mention).split()), mention.attributes.get("value", "")
    if mention is document.document_time:
        return Caption("", "document date", value)
    if name in document.times or not mention.in_text:
        return Caption("", words or name, value if value != words else "")
    leading = _BEFORE.search(document.text, max(0, mention.begin - _REACH), mention.begin)
    trailing = _AFTER.match(document.text, mention.end, mention.end + _REACH)
    before = _own_clause(leading[0].split()[::-1])[::-1] if leading else []
    after = _own_clause(trailing[0].split()) if trailing else []
    while after and after[-1].lower() in _LEANERS:
        after.pop()
    return Caption(" ".join(before), words or name, " ".join(after))


def _own_clause(words: list[str]) -> list[str]:
    return words[: next((number for number, word in enumerate(words) if word.lower() in _JOINERS), len(words))]
