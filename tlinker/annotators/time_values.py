"""A TIMEX3 value for each time that has none."""

from collections.abc import Sequence
from typing import Literal

from cassis import Cas

from tlinker.annotators.base import BuiltIn, Settings
from tlinker.annotators.features.pairs import Anchor, Context
from tlinker.annotators.features.syntax import finite_tense
from tlinker.annotators.stanza import SYNTAX_TYPES
from tlinker.times.resolution import Setting, Tense, first_day, resolve
from tlinker.typesystem.cas import Annotation, Type, add, select

_TENSES: dict[str, Tense] = {"past": "past", "past perfect": "past", "present perfect": "past", "future": "future"}


class TimeValueSettings(Settings):
    type: Literal["time-values"] = "time-values"


class TimeValueAnnotator(BuiltIn):
    """Times are read in text order, since "the next day" counts from the last one."""

    requires = (Type.TIME, *SYNTAX_TYPES)

    def process(self, documents: Sequence[Cas]) -> None:
        for cas in documents:
            context = Context(cas)
            setting = Setting(first_day(context.document_time))
            for time in select(cas, Type.TIME):
                anchor = context.anchors[time.xmiID]
                if anchor.words:
                    if not time.value:
                        _fill(cas, time, setting._replace(tense=_tense_at(anchor)))
                    setting = setting.after(time.value or "")


def _fill(cas: Cas, time: Annotation, setting: Setting) -> None:
    words = " ".join(time.get_covered_text().split())
    if found := resolve(words, setting, time.timeType):
        time.timeType, time.value = found
    else:
        add(
            cas,
            Type.REMARK,
            message=f'"{words}" ({time.id}) names no time that exists, or none that we know. Give it a value.',
        )


def _tense_at(anchor: Anchor) -> Tense:
    """That of the nearest finite clause. An infinitive on the way there mostly looks ahead."""
    for word in anchor.word.lineage() if anchor.word else ():
        if found := finite_tense(word):
            return _TENSES.get(found)
        if any(child.xpos == "TO" and child.relation == "mark" for child in word.children):
            return None
    return None
