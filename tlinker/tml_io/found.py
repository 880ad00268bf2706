"""A document with the entities, values and links that annotators found for it."""

import json
from dataclasses import replace

from cassis import Cas

from tlinker.relations.labels import TIMEML, UNLABELLED
from tlinker.tml_io import jsonl_reader, jsonl_writer, timeml_reader, timeml_writer, xml
from tlinker.tml_io.document import EVENT_FEATURES, INSTANCE_FEATURES, TIME_FEATURES, Document, Instance, Link, Mention
from tlinker.tml_io.jsonl_shapes import Record
from tlinker.typesystem.cas import Annotation, Type, select

# TimeML demands a value, and this one claims nothing.
_NO_VALUE = {"DURATION": "PXX", "SET": "PXX"}


def lacks_date(document: Document) -> bool:
    """Whether it has no document time, or one that says nothing, as XXXX-XX-XX."""
    value = document.document_time.attributes.get("value", "") if document.document_time else ""
    return not value.upper().strip("X-T: ")


def dated(document: Document, date: str | None) -> Document:
    """With that document time, unless it has a date of its own."""
    if not date or not lacks_date(document):
        return document
    attributes = {"type": "TIME" if "T" in date else "DATE", "value": date, "functionInDocument": "CREATION_TIME"}
    if old := document.document_time:
        now = replace(old, attributes={**old.attributes, **attributes})
        return replace(document, document_time=now, times=document.times | {now.id: now})
    name = "t0" if not document.defines("t0") else next(document.new_ids("t"))
    now = Mention(name, attributes, in_text=False, words=date)
    return replace(document, document_time=now, times={name: now, **document.times})


def completed(original: Document, document: Document, cas: Cas) -> Document:
    """`cas` was made from `document`, which is `original` with a date. What has no id in it is new.

    The result is read back from its own bytes, which are the original's wherever they can be.
    """
    found = replace(
        document, events=dict(document.events), times=dict(document.times), instances=dict(document.instances)
    )
    event_ids, instance_ids, time_ids, link_ids = map(document.new_ids, ("e", "ei", "t", "l"))
    for time in select(cas, Type.TIME):
        old = found.times.get(time.id)
        if not old or (time.value and not old.attributes.get("value") and old is not found.document_time):
            time.id = time.id or next(time_ids)
            attributes = _attributes(time, TIME_FEATURES) | {
                "value": time.value or _NO_VALUE.get(time.timeType, "XXXX-XX-XX")
            }
            found.times[time.id] = Mention(
                time.id, {**(old.attributes if old else {}), **attributes}, True, time.begin, time.end
            )
    for instance in (each for each in select(cas, Type.INSTANCE) if not each.id):
        event = Mention(
            next(event_ids), _attributes(instance.event, EVENT_FEATURES), True, instance.begin, instance.end
        )
        instance.id, found.events[event.id] = next(instance_ids), event
        found.instances[instance.id] = Instance(instance.id, event, _attributes(instance, INSTANCE_FEATURES))
    new_links = [] if document.links else enumerate(select(cas, Type.LINK))
    links = [
        *document.links,
        *(Link(n, next(link_ids), each.source.id, each.target.id, UNLABELLED) for n, each in new_links),
    ]
    return _read_back(original, found, links)


def _read_back(original: Document, found: Document, links: list[Link]) -> Document:
    if original.format == "jsonl":
        return jsonl_reader.parse(jsonl_writer.as_line(_record(original, found, links)), original.path, original.line)
    if original.format == "tml" and (found.events, found.times) == (original.events, original.times):
        return timeml_reader.parse(timeml_writer.with_links(original, links), original.path)
    document = timeml_reader.parse(timeml_writer.generated(replace(found, links=links)), original.path)
    if xml.writable(original.text) != original.text:
        original.uncarried.add("control characters, which become spaces")
    return document


def _record(original: Document, found: Document, links: list[Link]) -> Record:
    record: Record = json.loads(original.content.decode("utf-8-sig"))
    whole = jsonl_writer.as_record(replace(found, format="tml", links=links), TIMEML)
    own = {str(entity["id"]): entity for entity in record.get("entities", ())}
    entities = []
    for entity in whole["entities"]:
        if entity["id"] not in own and not original.defines(entity["id"]):
            entities.append(entity)
        elif entity["id"] in own and found.times.get(entity["id"]) is not original.times.get(entity["id"]):
            own[entity["id"]] |= {name: entity[name] for name in ("type", "value") if name in entity}
    if "date" in record and found.document_time and found.document_time is not original.document_time:
        record["date"] = found.document_time.attributes["value"]
    return record | {
        "entities": [*record.get("entities", ()), *entities],
        "links": record.get("links") or whole["links"],
    }


def _attributes(annotation: Annotation, features: dict[str, str]) -> dict[str, str]:
    return {name: annotation[feature] for name, feature in features.items() if annotation[feature]}
