"""A document into a CAS, and the labels back out."""

from collections.abc import Iterator, Mapping

from cassis import Cas

from tlinker.relations.labels import NO_LABEL, TIMEML, UNLABELLED, LabelSet
from tlinker.times.values import span_of
from tlinker.tml_io.document import EVENT_FEATURES, INSTANCE_FEATURES, TIME_FEATURES, Document
from tlinker.tml_io.xml import writable
from tlinker.typesystem.cas import Annotation, Type, add, clear, is_a, new_cas, select
from tlinker.typesystem.links import label_set_of

READ_TYPES = frozenset({Type.EVENT, Type.INSTANCE, Type.TIME, Type.DOCUMENT_TIME, Type.SIGNAL, Type.LINK})

_FREE_TEXT = frozenset({"stem", "modality", "cardinality", "quant", "freq"})


def to_cas(document: Document, labels: LabelSet = TIMEML) -> Cas:
    """The file's labels stay outside, where no prediction can see them. So do links to unknown ids."""
    cas = new_cas(writable(document.text))
    if labels.definition:
        add(cas, Type.LABEL_SET, definition=labels.definition)
    events, signals, anchors = {}, {}, {}
    for event in document.events.values():
        features = _features(event.attributes, EVENT_FEATURES)
        events[event.id] = add(cas, Type.EVENT, event.begin, event.end, id=event.id, **features)
    for signal in document.signals.values():
        signals[signal.id] = add(cas, Type.SIGNAL, signal.begin, signal.end, id=signal.id)
    for time in document.times.values():
        time_type = Type.DOCUMENT_TIME if time is document.document_time else Type.TIME
        features = _features(time.attributes, TIME_FEATURES)
        anchors[time.id] = add(cas, time_type, time.begin, time.end, id=time.id, **features)
    for instance in document.instances.values():
        span: Annotation = events[instance.event.id]
        features = _features({**instance.event.attributes, **instance.attributes}, INSTANCE_FEATURES)
        anchors[instance.id] = add(cas, Type.INSTANCE, span.begin, span.end, id=instance.id, event=span, **features)
    for link in filter(document.resolves, document.links):
        source, target, signal_span = anchors[link.source], anchors[link.target], signals.get(link.signal or "")
        add(cas, Type.LINK, id=link.id, position=link.position, source=source, target=target, signal=signal_span)
    return cas


def reveal_labels(document: Document, cas: Cas) -> None:
    """Put the file's own labels on the links, for training. Those that no model can give count as missing."""
    for link in select(cas, Type.LINK):
        label = document.links[link.position].label
        link.relationType = label if label in label_set_of(cas).answers else None


def reveal_second_task(other: Document, cas: Cas) -> None:
    """Add the links of another labelling of the same text, where both of their ends are in the CAS."""
    anchors = {
        (is_a(anchor, Type.INSTANCE), anchor.begin, anchor.end): anchor
        for anchor in (*select(cas, Type.INSTANCE), *select(cas, Type.TIME))
        if anchor.begin < anchor.end or is_a(anchor, Type.DOCUMENT_TIME)
    }
    places = {name: (True, each.event.begin, each.event.end) for name, each in other.instances.items()}
    places |= {
        name: (False, t.begin, t.end) for name, t in other.times.items() if t.in_text or t is other.document_time
    }
    ends = {name: anchors[place] for name, place in places.items() if place in anchors}
    for link in other.links:
        if link.label in label_set_of(cas).answers and link.source in ends and link.target in ends:
            add(cas, Type.SECOND_TASK_LINK, source=ends[link.source], target=ends[link.target], relationType=link.label)


def hide_labels(cas: Cas) -> None:
    clear(cas, Type.SECOND_TASK_LINK)
    clear(cas, Type.REMARK)
    for link in select(cas, Type.LINK):
        link.relationType = link.confidence = None


def mark_kept_labels(document: Document, cas: Cas) -> None:
    """Tell the decoder which labels the file has already."""
    for link in select(cas, Type.LINK):
        label = document.links[link.position].label
        link.keptType = None if label in NO_LABEL else label


def labels_of(cas: Cas) -> dict[int, str]:
    """New labels by link position. A link that got none is NONE, so that no input label passes for a prediction."""
    return {link.position: link.relationType or UNLABELLED for link in select(cas, Type.LINK) if not link.keptType}


def shortcomings(document: Document) -> Iterator[str]:
    """What the models lean on and the document lacks."""
    if not document.links:
        yield f"{document.place}: has no links, so there is nothing to label."
        return
    instances = document.instances.values()
    now = document.document_time.attributes.get("value", "") if document.document_time else ""
    lacks, advice = [], ""
    if not span_of(now):
        lacks.append("a document time with a date as its value")
        advice = f" Write {now!r} as YYYY-MM-DD." if now.strip("X-") else " Give it one, as with `extract --date`."
    if instances and not any("tense" in each.attributes or "tense" in each.event.attributes for each in instances):
        lacks.append("the tense of its events")
    if any(not time.attributes.get("value") for time in document.times.values() if time.in_text):
        lacks.append("the value of some times")
    if lacks:
        yield f"{document.place}: lacks {' and '.join(lacks)}, so its labels are less sure.{advice}"


def _features(attributes: Mapping[str, str], names: Mapping[str, str]) -> dict[str, str]:
    return {
        feature: attributes[attribute] if attribute in _FREE_TEXT else attributes[attribute].strip().upper()
        for attribute, feature in names.items()
        if attribute in attributes and (attribute, attributes[attribute]) != ("pos", "UNKNOWN")
    }
