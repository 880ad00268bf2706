"""What a chain says about documents that it was not trained on: the decoder's weights, and the dev figures."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from tlinker.annotators.decoder import Decoder, DecoderSettings
from tlinker.eval.calibration import Calibration, calibration
from tlinker.eval.scoring import Score
from tlinker.models.pooling import Opinions
from tlinker.pipeline.recipe import Recipe
from tlinker.pipeline.workbench import Example
from tlinker.relations.labels import LabelSet, LinkKind
from tlinker.tml_io.cas import hide_labels
from tlinker.typesystem.cas import Type, select
from tlinker.typesystem.links import kind_of

# For each held-out document, the opinions on each link by its `xmiID`.
HeldOut = dict[Example, Mapping[int, Opinions]]


@dataclass
class DevReport:
    """`without` has the score when one relation annotator, or the decoder's consistency, is left out."""

    score: Score
    calibration: Calibration | None = None
    without: dict[str, Score] = field(default_factory=dict)


def fitted_decoder(settings: DecoderSettings, labels: LabelSet, held_out: HeldOut) -> Decoder:
    decoder = Decoder(settings)
    decoder.labels = labels
    decoder.fit_weights(_cases(held_out))
    return decoder


def dev_report(recipe: Recipe, held_out: HeldOut) -> DevReport:
    settings = recipe.decoder
    report = _cross_validated(settings, recipe, held_out)
    names = sorted({name for links in held_out.values() for opinions in links.values() for name in opinions})
    for name in names if len(names) > 1 else ():
        report.without[name] = _cross_validated(settings, recipe, _silencing(name, held_out)).score
    if settings.consistent and held_out:
        one_by_one = settings.model_copy(update={"consistent": False})
        report.without["consistency"] = _cross_validated(one_by_one, recipe, held_out).score
    return report


def _cross_validated(settings: DecoderSettings, recipe: Recipe, held_out: HeldOut) -> DevReport:
    """Each fold is decoded with weights fitted on the other folds."""
    score = Score(metric=recipe.metric, labels=recipe.label_set)
    answers: list[tuple[float, bool]] = []
    for fold in sorted({example.fold for example in held_out}):
        others = {each: links for each, links in held_out.items() if each.fold != fold}
        decoder = fitted_decoder(settings, score.labels, others)
        for example in (each for each in held_out if each.fold == fold):
            hide_labels(example.cas)
            decoder.label(example.cas, held_out[example])
            score.add(example.gold.place, example.gold, example.predicted())
            answers += _answers(example, score.labels)
    return DevReport(score, calibration(answers) if answers else None)


def _answers(example: Example, labels: LabelSet) -> Sequence[tuple[float, bool]]:
    links = ((link, example.gold.links[link.position].label) for link in select(example.cas, Type.LINK))
    return [
        (link.confidence, labels.meaning(link.relationType) == labels.meaning(gold))
        for link, gold in links
        if link.relationType and gold in labels.answers
    ]


def _cases(held_out: HeldOut) -> Iterator[tuple[LinkKind, Opinions, str]]:
    for example, opinions in held_out.items():
        for link in select(example.cas, Type.LINK):
            yield kind_of(link), opinions.get(link.xmiID, {}), example.gold.links[link.position].label


def _silencing(annotator: str, held_out: HeldOut) -> HeldOut:
    return {
        example: {link: {n: said for n, said in opinions.items() if n != annotator} for link, opinions in links.items()}
        for example, links in held_out.items()
    }
