"""Add an annotator of your own: this one holds that an event lies inside the storm or flood that it is linked to."""

from collections.abc import Sequence
from pathlib import Path

from cassis import Cas

import tlinker

WEATHER = {"storm", "flood"}


class DuringWeather(tlinker.Annotator):
    requires = (tlinker.Type.LINK, tlinker.Type.LEMMA)
    provides = (tlinker.Type.DISTRIBUTION,)

    def process(self, documents: Sequence[Cas]) -> None:
        for cas in documents:
            weather = {lemma.begin for lemma in tlinker.select(cas, tlinker.Type.LEMMA) if lemma.value in WEATHER}
            for link in tlinker.select(cas, tlinker.Type.LINK):
                # The decoder averages this with the other annotators' opinions. Other links get none from us.
                if link.target.begin in weather:
                    tlinker.add_distribution(cas, link, self.name, {"IS_INCLUDED": 0.95, "AFTER": 0.05})


if __name__ == "__main__":
    bundled = tlinker.load("fast")
    extended = bundled.with_annotator(DuringWeather())
    print(extended)
    for story in sorted(Path(__file__).with_name("news").glob("*.tml")):
        for old, new in zip(bundled.annotate(story).links, extended.annotate(story).links, strict=True):
            if new.target.text in WEATHER:
                print(f"{story.name}: {new} (without it: {old.label})")
