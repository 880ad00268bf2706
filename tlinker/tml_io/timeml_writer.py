"""Write TimeML: a file's own bytes with other labels or links, or anew for a document of another format."""

from collections.abc import Iterable, Iterator, Mapping
from xml.sax.saxutils import escape, quoteattr

from tlinker.errors import DocumentError
from tlinker.tml_io import xml
from tlinker.tml_io.document import SOURCE_ATTRIBUTES, TARGET_ATTRIBUTES, Document, Extra, Link, Mention, own_attributes
from tlinker.tml_io.splicing import Splicer


def relabelled(document: Document, labels: Mapping[int, str]) -> bytes:
    """The document's bytes with a new `relType` for each link whose position is in `labels`."""
    splicer = Splicer(document, "TLINK")
    return splicer.edited(edit for n, label in labels.items() for edit in splicer.setting(n, {"relType": label}))


def with_links(document: Document, links: Iterable[Link]) -> bytes:
    """The document's bytes with these TLINKs. Those that it has already stay as they are written."""
    splicer, own = Splicer(document, "TLINK"), {link.position: link for link in document.links}
    new = []
    for link in links:
        if own.get(link.position) is link:
            del own[link.position]
        else:
            new.append(_link_tag(link, document).replace("<", f"<{splicer.prefix}", 1) + splicer.line_end)
    if any(start < end for start, end in zip(splicer.starts[1:], splicer.ends, strict=False)):
        raise DocumentError(f"{document.path}: has one <TLINK> inside another. Close each before the next.")
    removals = [(splicer.starts[position], splicer.ends[position], b"") for position in own]
    return splicer.edited([*removals, (splicer.root_end, splicer.root_end, "".join(new).encode())])


def generated(document: Document) -> bytes:
    """In the shape of TempEval-3."""
    mentions = [
        (tag, id_name, mention)
        for tag, id_name, table in [
            ("TIMEX3", "tid", document.times),
            ("EVENT", "eid", document.events),
            ("SIGNAL", "sid", document.signals),
        ]
        for mention in table.values()
    ]
    openings = {mention: _opening(tag, id_name, mention, document) for tag, id_name, mention in mentions}
    outside = {m: f"{openings[m]}{_text(m.words)}</{tag}>" for tag, _, m in mentions if not m.in_text}
    now = outside.pop(document.document_time, None) if document.document_time else None
    before, after = ([each for each in document.extras if each.before_text is side] for side in (True, False))
    names = [each for each in before if each.tag == "DOCID"] or [Extra("DOCID", {}, document.name, True)]
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        "<TimeML>",
        *map(_extra, names),
        *([f"<DCT>{now}</DCT>"] if now else []),
        *(_extra(each) for each in before if each.tag != "DOCID"),
        *outside.values(),
        f"<TEXT>{''.join(_marked_up(document, {m: (openings[m], tag) for tag, _, m in mentions if m.in_text}))}</TEXT>",
        *(_extra(each) for each in after if each.text),
        *(
            _tag("MAKEINSTANCE", {"eiid": each.id, "eventID": each.event.id, **own_attributes(each.attributes)}, "/>")
            for each in document.instances.values()
            if each.id != each.event.id
        ),
        *(_link_tag(link, document) for link in document.links),
        *(_extra(each) for each in after if not each.text),
        "</TimeML>\n",
    ]
    return xml.writable("\n".join(lines)).encode()


def _marked_up(document: Document, tags: Mapping[Mention, tuple[str, str]]) -> Iterator[str]:
    copied = 0
    enclosing: list[Mention] = []
    for mention in [*sorted(tags, key=lambda each: (each.begin, each.begin < each.end, -each.end)), None]:
        while enclosing and (mention is None or enclosing[-1].end <= mention.begin):
            closed = enclosing.pop()
            yield f"{_text(document.text[copied : closed.end])}</{tags[closed][1]}>"
            copied = closed.end
        if mention is None:
            yield _text(document.text[copied:])
        elif enclosing and enclosing[-1].end < mention.end:
            raise DocumentError(
                f"{document.place}: {enclosing[-1].id} and {mention.id} partly overlap, which TimeML cannot hold. "
                "Move an end of one, or write another format."
            )
        else:
            yield _text(document.text[copied : mention.begin]) + tags[mention][0]
            copied = mention.begin
            enclosing.append(mention)


def _opening(tag: str, id_name: str, mention: Mention, document: Document) -> str:
    attributes = {id_name: mention.id, **own_attributes(mention.attributes)}
    if mention is document.document_time:
        attributes.setdefault("functionInDocument", "CREATION_TIME")
    return _tag(tag, attributes, ">")


def _link_tag(link: Link, document: Document) -> str:
    def kind(end: str) -> int:
        """Its place in the lists of attributes: a time, an instance, or an event that is its own instance."""
        return 0 if end in document.times else 2 if end in document.events else 1

    attributes = {"lid": link.id or "", "relType": link.label}
    attributes |= {SOURCE_ATTRIBUTES[kind(link.source)]: link.source, TARGET_ATTRIBUTES[kind(link.target)]: link.target}
    attributes |= {**own_attributes(link.attributes), "signalID": link.signal or ""}
    return _tag("TLINK", {name: value for name, value in attributes.items() if value}, "/>")


def _extra(extra: Extra) -> str:
    if extra.text:
        return f"{_tag(extra.tag, extra.attributes, '>')}{_text(extra.text)}</{extra.tag}>"
    return _tag(extra.tag, extra.attributes, "/>")


def _tag(name: str, attributes: Mapping[str, str], ending: str) -> str:
    written = (f"{key}={quoteattr(value)}" for key, value in attributes.items() if xml.is_name(key))
    return " ".join([f"<{name}", *written]) + ending


def _text(text: str) -> str:
    # A parser would turn a bare carriage return into a line feed.
    return escape(text, {"\r": "&#13;"})
