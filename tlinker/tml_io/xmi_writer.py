"""Write UIMA XMI: a file's own bytes with other labels, or anew from a CAS."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from cassis import Cas

from tlinker.errors import DocumentError
from tlinker.relations.labels import UNLABELLED
from tlinker.tml_io.document import EVENT_FEATURES, INSTANCE_FEATURES, TIME_FEATURES, Document, Link, own_attributes
from tlinker.tml_io.splicing import Splicer
from tlinker.tml_io.xmi_reader import NAMESPACE
from tlinker.typesystem.cas import Type, add, clear, select


def relabelled(document: Document, links: Iterable[Link]) -> bytes:
    """The document's own bytes, with the labels and confidences of these links."""
    splicer = Splicer(document, "TemporalLink", NAMESPACE)
    values = {
        link.position: {
            "relationType": None if link.label == UNLABELLED else link.label,
            "confidence": None if link.confidence is None else str(link.confidence),
        }
        for link in links
    }
    return splicer.edited(edit for position, each in values.items() for edit in splicer.setting(position, each))


def generated(document: Document, cas: Cas) -> bytes:
    """`cas` was made from the document, and may hold what annotators added. It is left as it was."""

    def describe(subject: Any, attributes: Mapping[str, str], features: Mapping[str, str], **more: object) -> None:
        others = {
            k: v for k, v in own_attributes(attributes).items() if k not in features or subject[features[k]] is None
        }
        if details := ({"attributes": others} if others else {}) | more:
            add(cas, Type.SOURCE_DETAILS, subject=subject, json=json.dumps(details))

    for type_name, table, features in [
        (Type.EVENT, document.events, EVENT_FEATURES),
        (Type.TIME, document.times, TIME_FEATURES),
        (Type.SIGNAL, document.signals, {}),
    ]:
        for annotation in select(cas, type_name):
            mention = table[annotation.id]
            describe(annotation, mention.attributes, features, **({} if mention.in_text else {"words": mention.words}))
    for instance in select(cas, Type.INSTANCE):
        describe(instance, document.instances[instance.id].attributes, INSTANCE_FEATURES)
    for link in select(cas, Type.LINK):
        own = document.links[link.position]
        describe(link, {**own.attributes, **({"signalID": own.signal} if own.signal else {})}, {"signalID": "signal"})
    extras = [(tag, dict(attributes), text, first) for tag, attributes, text, first, _ in document.extras]
    describe(None, {}, {}, name=document.name, extras=extras)
    try:
        return str(cas.to_xmi(pretty_print=True)).encode()
    except ValueError as error:
        raise DocumentError(f"{document.place}: XML cannot hold one of its values ({error}). Remove it.") from error
    finally:
        clear(cas, Type.SOURCE_DETAILS)
