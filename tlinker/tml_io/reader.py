"""Read the TempEval-3 dialect of TimeML."""

from collections.abc import Iterable
from pathlib import Path

from lxml import etree

from tlinker.errors import DocumentError
from tlinker.relations.labels import UNLABELLED
from tlinker.tml_io import xml
from tlinker.tml_io.document import Document, Instance, Link, Mention

_SOURCE_ATTRIBUTES = ("timeID", "eventInstanceID")
_TARGET_ATTRIBUTES = ("relatedToTime", "relatedToEventInstance")


def read(path: Path) -> Document:
    return parse(xml.read_bytes(path), path)


def parse(content: bytes, path: Path) -> Document:
    """`path` only names the document in messages."""
    return _Reader(Document(path, content)).read(xml.parse(content, path))


def parse_string(timeml: str | bytes) -> Document:
    return parse(xml.encoded(timeml) if isinstance(timeml, str) else timeml, Path("<string>"))


class _Reader:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._spans: dict[etree._Element, tuple[int, int]] = {}
        self._pieces: list[str] = []
        self._length = 0

    def read(self, root: etree._Element) -> Document:
        if root.tag != "TimeML":
            raise self._error(
                root, f"the root element is <{root.tag}>. Give TempEval-3 TimeML, whose root is <TimeML>."
            )
        bodies = list(root.iter("TEXT"))
        if len(bodies) != 1:
            raise self._error(root, f"found {len(bodies)} <TEXT> elements. Put the document's text in exactly one.")
        self._read_text(bodies[0])
        self._document.events = self._read_mentions(root.iter("EVENT"), "eid")
        self._document.times = self._read_mentions(root.iter("TIMEX3"), "tid")
        self._document.signals = self._read_mentions(root.iter("SIGNAL"), "sid")
        self._document.text = "".join(self._pieces)
        self._find_document_time(root)
        for element in root.iter("MAKEINSTANCE"):
            self._read_instance(element)
        if not self._document.instances and (link := root.find(".//TLINK[@eventInstanceID]")) is not None:
            raise self._error(
                link, "links name event instances, but there is no <MAKEINSTANCE>. Add one for each event."
            )
        for position, element in enumerate(root.iter("TLINK")):
            self._read_link(position, element)
        return self._document

    def _read_text(self, element: etree._Element) -> None:
        begin = self._length
        self._append(element.text)
        for child in element:
            if isinstance(child.tag, str):
                self._read_text(child)
            self._append(child.tail)
        self._spans[element] = (begin, self._length)

    def _append(self, text: str | None) -> None:
        if text:
            self._pieces.append(text)
            self._length += len(text)

    def _read_mentions(self, elements: Iterable[etree._Element], id_attribute: str) -> dict[str, Mention]:
        mentions: dict[str, Mention] = {}
        for element in elements:
            mention_id, span = self._required(element, id_attribute), self._spans.get(element)
            if mention_id in mentions:
                raise self._repeated(element, mention_id)
            mentions[mention_id] = Mention(mention_id, xml.attributes(element), span is not None, *span or ())
        return mentions

    def _find_document_time(self, root: etree._Element) -> None:
        for place in (
            "DCT//TIMEX3",
            ".//TIMEX3[@functionInDocument='CREATION_TIME']",
            ".//TIMEX3[@functionInDocument='PUBLICATION_TIME']",
        ):
            if (element := root.find(place)) is not None:
                self._document.document_time = self._document.times[self._required(element, "tid")]
                return

    def _read_instance(self, element: etree._Element) -> None:
        instance_id, event_id = self._required(element, "eiid"), self._required(element, "eventID")
        event = self._document.events.get(event_id)
        if event is None:
            self._warn(element, f"instance {instance_id} is of the event {event_id}, which no <EVENT> defines.")
        elif self._document.defines(instance_id):
            raise self._repeated(element, instance_id)
        else:
            self._document.instances[instance_id] = Instance(instance_id, event, xml.attributes(element))

    def _read_link(self, position: int, element: etree._Element) -> None:
        ends = []
        for names in (_SOURCE_ATTRIBUTES, _TARGET_ATTRIBUTES):
            end = element.get(names[0]) or element.get(names[1])
            if not end:
                raise self._error(element, f"<TLINK> has neither {' nor '.join(names)}. Add one of them.")
            if not self._document.defines(end):
                self._warn(element, f"<TLINK> names {end}, which no <MAKEINSTANCE> or <TIMEX3> defines.")
            ends.append(end)
        label = element.get("relType", "").strip().upper() or UNLABELLED
        self._document.links.append(
            Link(position, element.get("lid"), ends[0], ends[1], label, element.get("signalID"))
        )

    def _required(self, element: etree._Element, attribute: str) -> str:
        if value := element.get(attribute):
            return value
        raise self._error(element, f"<{element.tag}> has no {attribute}. Add one.")

    def _repeated(self, element: etree._Element, repeated_id: str) -> DocumentError:
        return self._error(element, f"the id {repeated_id} is used twice. Give each <{element.tag}> its own.")

    def _error(self, element: etree._Element, message: str) -> DocumentError:
        return DocumentError(f"{self._document.path}:{element.sourceline}: {message}")

    def _warn(self, element: etree._Element, message: str) -> None:
        self._document.warnings.append(f"{self._document.path}:{element.sourceline}: {message}")
