"""Read a file in whichever format its name says."""

import codecs
from collections.abc import Iterator
from pathlib import Path

from tlinker.errors import DocumentError
from tlinker.tml_io import timeml_reader, xmi_reader, xml
from tlinker.tml_io.document import Document
from tlinker.tml_io.folders import format_of
from tlinker.tml_io.limits import require_at_most


def read_each(path: Path) -> Iterator[Document | DocumentError]:
    """The file's documents, with an error in place of each that cannot be read. Only JSON Lines holds several."""
    try:
        if format_of(path) == "jsonl":
            from tlinker.tml_io import jsonl_reader

            documents = jsonl_reader.read_lines(path)
            yield next(documents, DocumentError(f"{path}: the file is empty. Put documents in it, or remove it."))
            yield from documents
        elif format_of(path) == "txt":
            yield _read_text(path)
        else:
            yield (xmi_reader if format_of(path) == "xmi" else timeml_reader).parse(xml.read_bytes(path), path)
    except DocumentError as error:
        yield error


def read_one(path: Path) -> Document:
    documents = read_each(path)
    if isinstance(first := next(documents), DocumentError):
        raise first
    if next(documents, None):
        raise DocumentError(f"{path}: holds several documents. Give each line to annotate_record, or use the command.")
    return first


def of_text(text: str, path: Path) -> Document:
    require_at_most(path, len(text), "characters of text")
    return Document(path, b"", text, format="txt", name=path.stem.strip("<>"))


def _read_text(path: Path) -> Document:
    content = xml.read_bytes(path)
    try:
        encoding = "utf-16" if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
        return of_text(content.decode(encoding), path)
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise DocumentError(f"{path}:{line}: the bytes here are not UTF-8. Save the file as UTF-8.") from error
