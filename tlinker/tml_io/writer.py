"""Write labels by splicing them into the file's own bytes, so that nothing else changes."""

import re
from collections.abc import Mapping
from xml.parsers import expat
from xml.sax.saxutils import escape

from tlinker.errors import DocumentError
from tlinker.tml_io.document import Document
from tlinker.tml_io.xml import encoding_of

_ATTRIBUTE = re.compile(rb"""\s+(?P<name>[^\s=/>]+)\s*=\s*(?P<quote>["'])(?P<value>.*?)(?P=quote)""", re.DOTALL)


def relabelled(document: Document, labels: Mapping[int, str]) -> bytes:
    """The document's bytes with a new `relType` for each link whose position is in `labels`."""
    encoding = encoding_of(document.content)
    utf8 = document.content.decode(encoding).encode()
    pieces, copied = [], 0
    for position, tag_start in enumerate(_link_starts(utf8, document)):
        if position in labels:
            start, end, replacement = _edit(utf8, tag_start, labels[position])
            pieces += [utf8[copied:start], replacement]
            copied = end
    return b"".join([*pieces, utf8[copied:]]).decode().encode(encoding, "xmlcharrefreplace")


def _link_starts(utf8: bytes, document: Document) -> list[int]:
    """lxml gives no byte positions; expat does. Like the reader, it counts only TLINKs outside any namespace."""
    parser = expat.ParserCreate("utf-8", namespace_separator=" ")
    starts: list[int] = []
    parser.StartElementHandler = lambda name, _: starts.append(parser.CurrentByteIndex) if name == "TLINK" else None
    try:
        parser.Parse(utf8, True)
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        raise DocumentError(f"{document.path}:{error.lineno}: not well-formed XML ({cause}). Correct it.") from error
    return starts


def _edit(utf8: bytes, tag_start: int, label: str) -> tuple[int, int, bytes]:
    """The bytes to replace in one tag, and their replacement. A missing `relType` goes after the last attribute."""
    value = escape(label, {'"': "&quot;", "'": "&apos;"}).encode()
    end, quote = tag_start + len(b"<TLINK"), b'"'
    while attribute := _ATTRIBUTE.match(utf8, end):
        if attribute["name"] == b"relType":
            return *attribute.span("value"), value
        end, quote = attribute.end(), attribute["quote"]
    return end, end, b" relType=" + quote + value + quote
