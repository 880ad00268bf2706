"""JSON Lines: one document on each line, as a record of text, entities and links. docs/formats.md describes it."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from tlinker.errors import DocumentError
from tlinker.relations.graphs import in_order_of_start
from tlinker.relations.labels import UNLABELLED, LabelSet
from tlinker.times.values import days_of
from tlinker.tml_io import xml
from tlinker.tml_io.builder import Builder
from tlinker.tml_io.document import Document, Extra, Link, Mention
from tlinker.tml_io.limits import LIMITS, require_at_most
from tlinker.tml_io.writer import own_attributes, unused_ids

Record = dict[str, Any]

_Id = Annotated[str, BeforeValidator(lambda value: str(value) if type(value) is int else value), Field(min_length=1)]
# Data frames write whole numbers as 3.0.
_Offset = Annotated[int, Field(ge=0, strict=False)]
_OF_INSTANCES = frozenset({"tense", "aspect", "polarity", "modality", "pos", "cardinality", "signalID", "nf_morph"})


class _Shape(BaseModel):
    model_config = ConfigDict(extra="allow", strict=True, allow_inf_nan=False)


class _Entity(_Shape):
    id: _Id
    kind: Annotated[Literal["event", "time", "dct", "signal"], BeforeValidator(lambda kind: str(kind).lower())]
    begin: _Offset | None = None
    end: _Offset | None = None
    text: str | None = None
    event: _Id | None = None
    first_day: Any = None
    last_day: Any = None


class _Link(_Shape):
    id: _Id | None = None
    source: _Id
    target: _Id
    label: str | None = None
    confidence: float | None = Field(None, ge=0, le=1)
    signal: _Id | None = None


class _Extra(_Shape):
    tag: str
    attributes: dict[str, str] = {}
    text: str = ""
    before_text: bool = False


class _Record(_Shape):
    id: _Id | None = None
    text: str
    date: str | None = None
    entities: list[_Entity] = []
    links: list[_Link] = []
    timeline: Any = None
    timeml: list[_Extra] = []


def read_lines(path: Path) -> Iterator[Document | DocumentError]:
    """A line at a time, so the file may be of any length. A bad line spoils no other."""
    try:
        with path.open("rb") as stream:
            for number, line in enumerate(iter(lambda: stream.readline(LIMITS["bytes"] + 1), b""), 1):
                require_at_most(f"{path}:{number}", len(line), "bytes")
                if number == 1 and xml.encoding_of(line) != "utf-8":
                    raise DocumentError(f"{path}:1: JSON Lines must be UTF-8. Save the file as that.")
                if number == 1 and (line.strip() == b"{" or line.lstrip().startswith(b"[")):
                    raise DocumentError(f"{path}:1: this is JSON, but not JSON Lines. Put each document on one line.")
                try:
                    yield from [parse(line, path, number)] if line.strip() else []
                except DocumentError as error:
                    yield error
    except OSError as error:
        raise DocumentError(f"{path}: cannot be read ({error.strerror}). Check its name and permissions.") from error


def parse(line: bytes, path: Path, number: int) -> Document:
    place = f"{path}:{number}"
    try:
        record = _Record.model_validate_json(line.decode("utf-8-sig").strip())
    except UnicodeError as error:
        raise DocumentError(f"{place}: the bytes here are not UTF-8. Save the file as UTF-8.") from error
    except ValidationError as error:
        first = error.errors()[0]
        if first["type"] == "json_invalid":
            raise DocumentError(
                f"{place}: {first['msg'].replace('line 1 ', '')}. Each line must hold one whole document."
            ) from error
        field = ".".join(map(str, first["loc"])) or "the line"
        raise DocumentError(f"{place}: {field}: {first['msg']}. Correct it there.") from error
    document = Document(
        path, line, record.text, format="jsonl", name=record.id or f"{path.stem.strip('<>')}-{number}", line=number
    )
    document.extras = [Extra(e.tag, e.attributes, e.text, e.before_text) for e in record.timeml if xml.is_name(e.tag)]
    document.uncarried |= {f"the field {name!r}" for name in record.model_extra or ()}
    builder = Builder(document)
    builder.require_room(len(record.entities), len(record.links))
    _add_entities(builder, record)
    for position, link in enumerate(record.links):
        details = link.label or "", link.signal, link.confidence, _attributes(link, document), number
        builder.add_link(Link(position, link.id, link.source, link.target, *details))
    return builder.finished()


def _add_entities(builder: Builder, record: _Record) -> None:
    document, entities = builder.document, list(record.entities)
    if record.date and not any(entity.kind == "dct" for entity in entities):
        name = "DCT" if any(entity.id == "t0" for entity in entities) else "t0"
        entities.append(_Entity(id=name, kind="dct", text=record.date))
    event_ids = unused_ids("e", (name for entity in entities for name in (entity.id, entity.event)))
    instances = []
    for entity in entities:
        mention = _mention(entity, document)
        attributes = dict(mention.attributes)
        if entity.kind == "event":
            mention.id = entity.event or next(event_ids)
            of_instance = {k: v for k, v in attributes.items() if k in _OF_INSTANCES and mention.id != entity.id}
            mention.attributes = {name: value for name, value in attributes.items() if name not in of_instance}
            instances.append((entity.id, mention.id, of_instance))
            known = document.events.get(mention.id)
            if not (known and (known.begin, known.end) == (mention.begin, mention.end)):
                builder.add_mention(document.events, mention)
            continue
        if entity.kind == "dct" and not document.document_time:
            document.document_time = mention
            if record.date and attributes.setdefault("value", record.date) != record.date:
                raise DocumentError(f"{document.place}: the date is not the value of {entity.id}. Give only one.")
            mention.attributes = {"type": "DATE"} | attributes
        builder.add_mention(document.signals if entity.kind == "signal" else document.times, mention)
    for instance in instances:
        builder.add_instance(*instance, document.line)


def _mention(entity: _Entity, document: Document) -> Mention:
    place, attributes = f"{document.place}: entity {entity.id}", _attributes(entity, document)
    if entity.begin is None and entity.end is None and (entity.kind == "dct" or "begin" in entity.model_fields_set):
        return Mention(entity.id, attributes, False, words=entity.text or "", line=document.line)
    if entity.begin is None or entity.end is None or not entity.begin <= entity.end <= len(document.text):
        raise DocumentError(
            f"{place} needs a begin and an end, in that order, from 0 to {len(document.text)}. Give them."
        )
    if entity.text not in (None, words := document.text[entity.begin : entity.end]):
        raise DocumentError(
            f"{place} has the text {entity.text!r}, but its offsets hold {words!r}. "
            "Count them in code points, not bytes or UTF-16 units, with the end just past the last."
        )
    return Mention(entity.id, attributes, True, entity.begin, entity.end, line=document.line)


def _attributes(shape: _Shape, document: Document) -> dict[str, str]:
    fields = {name: value for name, value in (shape.model_extra or {}).items() if value is not None}
    kept = own_attributes({k: str(v) for k, v in fields.items() if type(v) in (str, int) and xml.is_name(k)})
    document.uncarried |= {f"the field {name!r}" for name in fields.keys() - kept.keys()}
    return kept


def as_record(document: Document, labels: LabelSet) -> Record:
    """One that came from JSON Lines keeps all its own fields, and has the document's links in place of its own."""
    if document.format == "jsonl":
        record: Record = json.loads(document.content.decode("utf-8-sig"))
        own = record.get("links", [])
        record["links"] = [
            own[link.position] | _answer(link, own[link.position]) if link.position < len(own) else _link(link)
            for link in document.links
        ]
    else:
        record = {"id": document.own_id, "text": document.text, "entities": list(_entities(document))}
        record["links"] = list(map(_link, document.links))
        if extras := [each for each in document.extras if (each.tag, each.text) != ("DOCID", record["id"])]:
            record["timeml"] = [
                dict(zip(_Extra.model_fields, (e.tag, dict(e.attributes), *e[2:4]), strict=True)) for e in extras
            ]
    for entity in record.get("entities", ()):
        if str(entity["id"]) in document.times and (days := days_of(str(entity.get("value")))):
            entity |= {"first_day": days[0].isoformat(), "last_day": days[1].isoformat()}
    events = sorted(document.instances, key=lambda name: document.instances[name].event.begin)
    as_written = {str(entity["id"]): entity["id"] for entity in record.get("entities", ())}
    timeline = in_order_of_start(events, document.triples(), labels)
    return record | {"timeline": [as_written.get(name, name) for name in timeline]}


def unwritable(document: Document) -> Iterator[str]:
    """Attributes whose names a record has other uses for."""
    for each in document.instances.values():
        own, shared = own_attributes(each.attributes), each.event.attributes
        yield from (
            name for name, value in own.items() if name in _Entity.model_fields or shared.get(name, value) != value
        )
    for mention in (*document.events.values(), *document.times.values(), *document.signals.values()):
        yield from _Entity.model_fields.keys() & mention.attributes.keys()
    for link in document.links:
        yield from _Link.model_fields.keys() & link.attributes.keys()


def as_line(record: Mapping[str, Any]) -> bytes:
    # Some readers split lines at these too.
    line = json.dumps(record, ensure_ascii=False, default=_plain).translate(
        {c: f"\\u{c:04x}" for c in (0x85, 0x2028, 0x2029)}
    )
    return f"{line}\n".encode(errors="backslashreplace")


def _plain(value: Any) -> object:
    """A date or a NumPy number, as Python programs have them."""
    for method in ("isoformat", "tolist"):
        if hasattr(value, method):
            return getattr(value, method)()
    raise DocumentError(f"the record holds a {type(value).__name__}, which JSON cannot. Give text, numbers and lists.")


def _entities(document: Document) -> Iterator[Record]:
    def entity(name: str, kind: str, mention: Mention, attributes: Mapping[str, str], **more: str) -> Record:
        begin, end = (mention.begin, mention.end) if mention.in_text else (None, None)
        fields = {"id": name, "kind": kind, "begin": begin, "end": end, "text": document.words_of(mention), **more}
        return fields | {k: v for k, v in own_attributes(attributes).items() if k not in _Entity.model_fields}

    for time in document.times.values():
        yield entity(time.id, "DCT" if time is document.document_time else "time", time, time.attributes)
    for each in document.instances.values():
        yield entity(each.id, "event", each.event, {**each.event.attributes, **each.attributes}, event=each.event.id)
    instantiated = {each.event for each in document.instances.values()}
    for event in (event for event in document.events.values() if event not in instantiated):
        yield entity(event.id, "event", event, event.attributes, event=event.id)
    for signal in document.signals.values():
        yield entity(signal.id, "signal", signal, signal.attributes)


def _link(link: Link) -> Record:
    fields = {"id": link.id, "source": link.source or "?", "target": link.target or "?", "signal": link.signal}
    others = {k: v for k, v in own_attributes(link.attributes).items() if k not in (*_Link.model_fields, "signalID")}
    return {name: value for name, value in fields.items() if value} | _answer(link, {}) | others


def _answer(link: Link, old: Record) -> Record:
    label = None if link.label == UNLABELLED else link.label
    written = old.get("label") if (old.get("label") or "").strip().upper() == label else label
    has_confidence = link.confidence is not None or "confidence" in old
    return {"label": written} | ({"confidence": link.confidence} if has_confidence else {})
