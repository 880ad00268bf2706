"""Edit XML by splicing its own bytes, so that nothing else changes."""

import re
from collections.abc import Iterable, Mapping
from xml.parsers import expat
from xml.sax.saxutils import escape

from tlinker.errors import DocumentError
from tlinker.tml_io.document import Document
from tlinker.tml_io.xml import encoding_of

# The bytes from one position to another, and what replaces them.
Edit = tuple[int, int, bytes]

_NAME = re.compile(rb"<[^\s/>]+")
_ATTRIBUTE = re.compile(rb"""\s+(?P<name>[^\s=/>]+)\s*=\s*(?P<quote>["'])(?P<value>.*?)(?P=quote)""", re.DOTALL)


class Splicer:
    """Knows where the elements of one name lie: in `namespace`, or else in the root's or in none.

    lxml gives no byte positions; expat does.
    """

    def __init__(self, document: Document, tag: str, namespace: str | None = None) -> None:
        self._encoding = encoding_of(document.content)
        self._utf8 = document.content.decode(self._encoding).encode()
        self._tag = tag
        self._names = {f"{namespace} {tag}"} if namespace else set()
        self.starts: list[int] = []
        self.ends: list[int] = []
        self.root_end = 0
        self._parser = expat.ParserCreate("utf-8", namespace_separator=" ")
        self._parser.StartElementHandler, self._parser.EndElementHandler = self._start, self._end
        try:
            self._parser.Parse(self._utf8, True)
        except expat.ExpatError as error:
            cause = expat.ErrorString(error.code)
            raise DocumentError(
                f"{document.path}:{error.lineno}: not well-formed XML ({cause}). Correct it."
            ) from error
        finally:
            del self._parser

    @property
    def prefix(self) -> str:
        """That of the root's name, with its colon."""
        match = re.compile(rb"</([^\s:>]+:)").match(self._utf8, self.root_end)
        return match[1].decode() if match else ""

    @property
    def line_end(self) -> str:
        return "\r\n" if b"\r\n" in self._utf8 else "\n"

    def setting(self, number: int, values: Mapping[str, str | None]) -> list[Edit]:
        """Give that element these attributes, or take away those that are None. New ones go last."""
        waiting = {name.encode(): value for name, value in values.items()}
        name = _NAME.match(self._utf8, self.starts[number])
        end, quote, edits = name.end() if name else 0, b'"', []
        while attribute := _ATTRIBUTE.match(self._utf8, end):
            if attribute["name"] in waiting:
                value = waiting.pop(attribute["name"])
                edits.append((*attribute.span(), b"") if value is None else (*attribute.span("value"), _escaped(value)))
            end, quote = attribute.end(), attribute["quote"]
        added = (b" %s=%s%s%s" % (key, quote, _escaped(new), quote) for key, new in waiting.items() if new is not None)
        return [*edits, (end, end, b"".join(added))]

    def edited(self, edits: Iterable[Edit]) -> bytes:
        pieces, copied = [], 0
        for start, end, replacement in sorted(edits):
            pieces += [self._utf8[copied:start], replacement]
            copied = end
        return b"".join([*pieces, self._utf8[copied:]]).decode().encode(self._encoding, "xmlcharrefreplace")

    def _start(self, name: str, _: object) -> None:
        if not self._names:
            self._names = {self._tag, f"{name.rpartition(' ')[0]} {self._tag}"}
        if name in self._names:
            self.starts.append(self._parser.CurrentByteIndex)

    def _end(self, name: str) -> None:
        self.root_end = self._parser.CurrentByteIndex
        # expat ends an empty element after its tag, and any other before its closing tag.
        closing = re.compile(rb"(</([^\s:>]+:)?%s\s*>)?(\r?\n)?" % self._tag.encode()) if name in self._names else None
        if closing and (rest := closing.match(self._utf8, self.root_end)):
            self.ends.append(rest.end())


def _escaped(value: str) -> bytes:
    return escape(value, {'"': "&quot;", "'": "&apos;"}).encode()
