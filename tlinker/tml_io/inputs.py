"""Read a file in whichever format its name says."""

from collections.abc import Iterator
from pathlib import Path

from tlinker.errors import DocumentError
from tlinker.tml_io import reader, xmi, xml
from tlinker.tml_io.document import Document
from tlinker.tml_io.folders import format_of


def read_each(path: Path) -> Iterator[Document | DocumentError]:
    """The file's documents, with an error in place of each that cannot be read. Only JSON Lines holds several."""
    try:
        if format_of(path) == "jsonl":
            from tlinker.tml_io import records

            documents = records.read_lines(path)
            yield next(documents, DocumentError(f"{path}: the file is empty. Put documents in it, or remove it."))
            yield from documents
        else:
            yield (xmi if format_of(path) == "xmi" else reader).parse(xml.read_bytes(path), path)
    except DocumentError as error:
        yield error


def read_one(path: Path) -> Document:
    documents = read_each(path)
    if isinstance(first := next(documents), DocumentError):
        raise first
    if next(documents, None):
        raise DocumentError(f"{path}: holds several documents. Give each line to annotate_record, or use the command.")
    return first
