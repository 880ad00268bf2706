"""Make, add and select annotations, with cassis's traps wrapped once.

cassis compares annotations without looking at their values, and returns subtypes in an order that changes
from run to run. So compare annotations with `is`, key them by `xmiID`, and select them through `select`.
"""

from enum import StrEnum
from functools import cache
from importlib.resources import files
from typing import Any, TypeAlias

from cassis import Cas, TypeSystem, load_typesystem

# cassis makes a class for each type at run time, so there is no static type to name.
Annotation: TypeAlias = Any

_DKPRO = "de.tudarmstadt.ukp.dkpro.core.api."


class Type(StrEnum):
    """The annotation types. Their features are described in TypeSystem.xml."""

    SENTENCE = _DKPRO + "segmentation.type.Sentence"
    TOKEN = _DKPRO + "segmentation.type.Token"
    LEMMA = _DKPRO + "segmentation.type.Lemma"
    POS = _DKPRO + "lexmorph.type.pos.POS"
    DEPENDENCY = _DKPRO + "syntax.type.dependency.Dependency"
    ROOT = _DKPRO + "syntax.type.dependency.ROOT"
    EVENT = "tlinker.type.Event"
    SIGNAL = "tlinker.type.Signal"
    INSTANCE = "tlinker.type.EventInstance"
    TIME = "tlinker.type.Time"
    DOCUMENT_TIME = "tlinker.type.DocumentCreationTime"
    LINK = "tlinker.type.TemporalLink"
    DISTRIBUTION = "tlinker.type.LabelDistribution"
    ARGUMENTS = "tlinker.type.EventArguments"
    RANKING_SCORE = "tlinker.type.RankingScore"
    VERB_PAIR_ORDER = "tlinker.type.VerbPairOrder"
    POINT = "tlinker.type.PoincarePoint"
    SECOND_TASK_LINK = "tlinker.type.SecondTaskLink"
    REMARK = "tlinker.type.Remark"
    LABEL_SET = "tlinker.type.LabelSet"
    SOURCE_DETAILS = "tlinker.type.SourceDetails"


@cache
def type_system() -> TypeSystem:
    return load_typesystem(files(__package__).joinpath("TypeSystem.xml").read_text(encoding="utf-8"))


def new_cas(text: str) -> Cas:
    return Cas(type_system(), sofa_string=text, sofa_mime="text/plain")


def add(cas: Cas, type_name: str, begin: int = 0, end: int = 0, **features: object) -> Annotation:
    if not 0 <= begin <= end <= len(cas.sofa_string):
        raise ValueError(f"the span {begin}-{end} of a {type_name} lies outside the text")
    annotation = cas.typesystem.get_type(type_name)(begin=begin, end=end, **features)
    cas.add(annotation)
    return annotation


def array(cas: Cas, kind: str, elements: list[Any]) -> Annotation:
    """A UIMA array for a feature's value; `kind` is String or Double."""
    return cas.typesystem.get_type(f"uima.cas.{kind}Array")(elements=elements)


def select(cas: Cas, type_name: str) -> list[Annotation]:
    """The annotations of a type and its subtypes, in text order, and in the order added where spans are equal."""
    annotations: list[Annotation] = cas.select(type_name)
    return sorted(annotations, key=lambda annotation: (annotation.begin, annotation.end, annotation.xmiID))


def clear(cas: Cas, type_name: str) -> None:
    """Remove all annotations of a type. Removing only some is unsafe: cassis may take one that merely looks equal."""
    for annotation in cas.select(type_name):
        cas.remove(annotation)


def is_a(annotation: Annotation, type_name: str) -> bool:
    """Whether the annotation has exactly that type."""
    return bool(annotation.type.name == type_name)
