"""A TIMEX3 value for each time that has none."""

from collections.abc import Sequence
from typing import Literal

from cassis import Cas

from tlinker.annotators.base import BuiltIn, Settings
from tlinker.annotators.features.pairs import Anchor, Context
from tlinker.annotators.features.syntax import finite_tense
from tlinker.annotators.stanza import SYNTAX_TYPES
from tlinker.times.resolution import Setting, Tense, day_of, resolve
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
            setting = Setting(day_of(context.document_time))
            times = [time for time in select(cas, Type.TIME) if context.anchors[time.xmiID].words]
            for time, following in zip(times, [*times[1:], None], strict=False):
                if not time.value:
                    own = setting._replace(tense=_tense_at(context.anchors[time.xmiID]))
                    # In "at 9 p.m. on Monday" the day comes second.
                    if following and cas.sofa_string[time.end : following.begin].strip() == "on":
                        day = following.value or (resolve(following.get_covered_text(), own) or ("", ""))[1]
                        own = own.after(day)
                    _fill(cas, time, own)
                setting = setting.after(time.value or "")


def _fill(cas: Cas, time: Annotation, setting: Setting) -> None:
    words = " ".join(time.get_covered_text().split())
    if found := resolve(words, setting, time.timeType):
        time.timeType, time.value = found
    else:
        add(cas, Type.REMARK, message=f'"{words}" names no time that exists, or none that we know, so it has no date.')


def _tense_at(anchor: Anchor) -> Tense:
    """That of the nearest finite clause. An infinitive on the way there mostly looks ahead."""
    for word in anchor.word.lineage() if anchor.word else ():
        if found := finite_tense(word):
            return _TENSES.get(found)
        if any(child.xpos == "TO" and child.relation == "mark" for child in word.children):
            return None
    return None
