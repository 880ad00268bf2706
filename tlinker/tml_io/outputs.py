"""Write a document in any format."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from cassis import Cas

from tlinker import atomic
from tlinker.errors import DocumentError, StorageError
from tlinker.relations.labels import TIMEML, UNLABELLED, LabelSet
from tlinker.tml_io import jsonl_writer, timeml_writer, xmi_writer, xml
from tlinker.tml_io.cas import to_cas
from tlinker.tml_io.document import Document, Format, Link
from tlinker.tml_io.folders import TYPE_SYSTEM, format_of
from tlinker.typesystem.cas import Type, select

_OUR_TYPES = Path(__file__).parent.parent / "typesystem" / TYPE_SYSTEM


def written(
    document: Document, links: Sequence[Link], to: Format, labels: LabelSet = TIMEML, cas: Cas | None = None
) -> bytes:
    """The document with these links. In its own format, all else stays as it was read.

    A link that has its `position` from the document is that link. `cas` has these links, and more that XMI can show.
    """
    changed = replace(document, links=list(links))
    if to == "jsonl":
        return jsonl_writer.as_line(jsonl_writer.as_record(changed, labels))
    if _is_edit(document, links, to):
        new = [link for link, old in zip(links, document.links, strict=True) if link is not old]
        if to == "xmi":
            return xmi_writer.relabelled(document, new)
        return timeml_writer.relabelled(document, {link.position: link.label for link in new})
    if to in ("tml", "txt"):
        return (
            timeml_writer.with_links(document, links) if document.format == "tml" else timeml_writer.generated(changed)
        )
    changed.links = [link._replace(position=position) for position, link in enumerate(links)]
    return xmi_writer.generated(changed, cas or _labelled_cas(changed, labels))


def save(path: Path, content: bytes | Iterable[bytes], source: Path) -> None:
    """Whole or not at all. XMI gets a type system beside it: that of `source` if it has one, else ours."""
    if path.exists() and source.exists() and path.samefile(source):
        raise DocumentError(f"{path}: this is the input, which is never overwritten. Choose another name.")
    if format_of(path) == "xmi":
        theirs, ours = source.with_name(TYPE_SYSTEM), path.with_name(TYPE_SYSTEM)
        has_own = format_of(source) == "xmi" and theirs.is_file()
        if not ours.exists():
            atomic.write_file(ours, xml.read_bytes(theirs if has_own else _OUR_TYPES))
        elif not has_own and Type.LINK.encode() not in xml.read_bytes(ours):
            raise StorageError(
                f"{ours}: lacks tlinker's types, which the XMI needs. Move it, or choose another folder."
            )
    atomic.write_file(path, content)


def losses(document: Document, links: Sequence[Link], to: Format) -> list[str]:
    """What `written` leaves out."""
    if _is_edit(document, links, to) or document.format == to != "xmi":
        return []
    lost = set(document.uncarried)
    if to != "jsonl" and xml.writable(document.text) != document.text:
        lost.add("control characters, which become spaces")
    if to == "jsonl":
        lost |= {f"the attribute {name!r}" for name in jsonl_writer.unwritable(document)}
    if to == "xmi" and not all(map(document.resolves, links)):
        lost.add("links to unknown ids")
    if to == "tml" and any(link.confidence is not None for link in document.links):
        lost.add("confidences")
    return sorted(lost)


def _is_edit(document: Document, links: Sequence[Link], to: Format) -> bool:
    return document.format == to != "txt" and [link.position for link in links] == list(range(len(document.links)))


def _labelled_cas(document: Document, labels: LabelSet) -> Cas:
    cas = to_cas(document, labels)
    for annotation in select(cas, Type.LINK):
        link = document.links[annotation.position]
        annotation.relationType = None if link.label == UNLABELLED else link.label
        annotation.confidence = link.confidence
    return cas
