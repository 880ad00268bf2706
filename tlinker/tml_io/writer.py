"""Write labels and links by splicing them into the file's own bytes, so that nothing else changes."""

import re
from collections.abc import Iterable, Mapping
from xml.parsers import expat
from xml.sax.saxutils import escape, quoteattr

from tlinker.errors import DocumentError
from tlinker.tml_io.document import Document, Link
from tlinker.tml_io.xml import encoding_of

_ATTRIBUTE = re.compile(rb"""\s+(?P<name>[^\s=/>]+)\s*=\s*(?P<quote>["'])(?P<value>.*?)(?P=quote)""", re.DOTALL)
# expat ends an empty element after its tag, and any other before its closing tag.
_REST_OF_LINK = re.compile(rb"(</TLINK\s*>)?(\r?\n)?")


def relabelled(document: Document, labels: Mapping[int, str]) -> bytes:
    """The document's bytes with a new `relType` for each link whose position is in `labels`."""
    utf8 = _as_utf8(document)
    starts = _Places(utf8, document).link_starts
    return _spliced(document, utf8, (_edit(utf8, starts[position], labels[position]) for position in sorted(labels)))


def with_links(document: Document, links: Iterable[Link]) -> bytes:
    """The document's bytes with these TLINKs in place of its own."""
    utf8 = _as_utf8(document)
    places = _Places(utf8, document)
    tags = "".join(_link_tag(link, document) for link in links).encode()
    removals = [(start, end, b"") for start, end in zip(places.link_starts, places.link_ends, strict=True)]
    return _spliced(document, utf8, [*removals, (places.root_end, places.root_end, tags)])


def _as_utf8(document: Document) -> bytes:
    return document.content.decode(encoding_of(document.content)).encode()


def _spliced(document: Document, utf8: bytes, edits: Iterable[tuple[int, int, bytes]]) -> bytes:
    pieces, copied = [], 0
    for start, end, replacement in edits:
        pieces += [utf8[copied:start], replacement]
        copied = end
    return b"".join([*pieces, utf8[copied:]]).decode().encode(encoding_of(document.content), "xmlcharrefreplace")


class _Places:
    """lxml gives no byte positions; expat does. Like the reader, it counts only TLINKs outside any namespace."""

    def __init__(self, utf8: bytes, document: Document) -> None:
        self.link_starts: list[int] = []
        self.link_ends: list[int] = []
        self.root_end = 0
        self._utf8 = utf8
        self._parser = expat.ParserCreate("utf-8", namespace_separator=" ")
        self._parser.StartElementHandler, self._parser.EndElementHandler = self._start, self._end
        try:
            self._parser.Parse(utf8, True)
        except expat.ExpatError as error:
            cause = expat.ErrorString(error.code)
            raise DocumentError(
                f"{document.path}:{error.lineno}: not well-formed XML ({cause}). Correct it."
            ) from error

    def _start(self, name: str, _: object) -> None:
        if name == "TLINK":
            self.link_starts.append(self._parser.CurrentByteIndex)

    def _end(self, name: str) -> None:
        self.root_end = self._parser.CurrentByteIndex
        if name == "TLINK" and (rest := _REST_OF_LINK.match(self._utf8, self.root_end)):
            self.link_ends.append(rest.end())


def _link_tag(link: Link, document: Document) -> str:
    attributes = {
        "lid": link.id,
        "relType": link.label,
        "timeID" if link.source in document.times else "eventInstanceID": link.source,
        "relatedToTime" if link.target in document.times else "relatedToEventInstance": link.target,
    }
    return f"<TLINK {' '.join(f'{name}={quoteattr(value)}' for name, value in attributes.items() if value)}/>\n"


def _edit(utf8: bytes, tag_start: int, label: str) -> tuple[int, int, bytes]:
    """The bytes to replace in one tag, and their replacement. A missing `relType` goes after the last attribute."""
    value = escape(label, {'"': "&quot;", "'": "&apos;"}).encode()
    end, quote = tag_start + len(b"<TLINK"), b'"'
    while attribute := _ATTRIBUTE.match(utf8, end):
        if attribute["name"] == b"relType":
            return *attribute.span("value"), value
        end, quote = attribute.end(), attribute["quote"]
    return end, end, b" relType=" + quote + value + quote
