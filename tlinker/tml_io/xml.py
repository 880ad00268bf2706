"""Bytes to an XML tree, safely: no entity is expanded and nothing is fetched."""

import codecs
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import cast
from xml.parsers import expat

from lxml import etree

from tlinker.errors import DocumentError

_BYTE_ORDER_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_DECLARED_ENCODING = re.compile(rb"""<\?xml[^>]*?\sencoding\s*=\s*["']([\w.-]+)["']""")


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise DocumentError(f"{path}: cannot be read ({error.strerror}). Check its name and permissions.") from error


def encoding_of(content: bytes) -> str:
    """A codec that gives the same bytes back, byte order mark included."""
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if content.startswith(mark):
            return encoding
    declared = _DECLARED_ENCODING.match(content)
    return declared[1].decode() if declared else "utf-8"


def encoded(markup: str) -> bytes:
    """The bytes of a file that holds this XML, in the encoding that it declares."""
    try:
        return markup.encode(encoding_of(markup.encode(errors="replace")), "xmlcharrefreplace")
    except LookupError:
        return markup.encode(errors="xmlcharrefreplace")


def parse(content: bytes, path: Path) -> etree._Element:
    if not content.strip():
        raise DocumentError(f"{path}: the file is empty. Put XML in it, or remove it.")
    utf8 = _as_utf8(content, path)
    _refuse_entity_declarations(utf8, path)
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, no_network=True, load_dtd=False)
    try:
        root = etree.fromstring(utf8, parser)
    except etree.XMLSyntaxError as error:
        cause = re.sub(r",? line \d+, column \d+$", "", error.msg or "").strip()
        raise DocumentError(f"{path}:{error.lineno}: not well-formed XML ({cause}). Correct it there.") from error
    for entry in parser.error_log:
        if entry.type_name.endswith("UNDECLARED_ENTITY"):
            raise DocumentError(f"{path}:{entry.line}: {entry.message}. Write the character itself instead.")
    return root


def attributes(element: etree._Element) -> Mapping[str, str]:
    """lxml's live view: scoring reads no attribute, so none is copied."""
    return cast(Mapping[str, str], element.attrib)


def _as_utf8(content: bytes, path: Path) -> bytes:
    encoding = encoding_of(content)
    try:
        return content.decode(encoding).encode()
    except LookupError as error:
        raise DocumentError(f"{path}:1: unknown encoding {encoding!r}. Save the file as UTF-8.") from error
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise DocumentError(
            f"{path}:{line}: the bytes here are not {encoding}. "
            "Save the file as UTF-8, or name its encoding in the XML declaration."
        ) from error


def _refuse_entity_declarations(utf8: bytes, path: Path) -> None:
    """libxml2 expands entities in attribute values whatever it is told, so it must not meet any."""
    if b"<!ENTITY" not in utf8:
        return
    parser = expat.ParserCreate("utf-8")

    def refuse(name: str, *_: object) -> None:
        raise DocumentError(
            f"{path}:{parser.CurrentLineNumber}: declares the XML entity {name!r}, and entities are never "
            "expanded. Remove the declaration and write its text in place."
        )

    parser.EntityDeclHandler = refuse
    # lxml describes broken XML better.
    with suppress(expat.ExpatError):
        parser.Parse(utf8, True)
