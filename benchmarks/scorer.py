"""Time `tlinker score` as a whole process: a corpus against itself, and single documents of 5,000 links.

python benchmarks/scorer.py [TBAQ_FOLDER]
"""

import argparse
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

LINKS = 5000
REPEATS = 5
# Events, and how far apart in the text a link's ends may lie.
SHAPES = {"one chain": (LINKS + 1, 1), "nearby links": (2000, 10), "far links": (2000, 2000), "dense": (300, 300)}


def document(events: int, reach: int, wrong_share: float) -> str:
    """Events that follow the text on a timeline, with some long ones; that share of the links gets a random label."""
    timeline, noise = random.Random(0), random.Random(1)
    ends = [start + (30.5 if reach > 1 and timeline.random() < 0.1 else 0.5) for start in range(events)]
    pairs = {(first, first + 1) for first in range(events - 1)} if reach == 1 else set()
    while len(pairs) < LINKS:
        first = timeline.randrange(events - 1)
        second = timeline.randint(first + 1, min(first + reach, events - 1))
        if ends[first] < second or ends[first] > ends[second]:
            pairs.add((first, second))
    links = []
    for first, second in timeline.sample(sorted(pairs), LINKS):
        label = "BEFORE" if ends[first] < second else "INCLUDES"
        if noise.random() < wrong_share:
            label = noise.choice(["BEFORE", "AFTER", "INCLUDES", "IS_INCLUDED", "SIMULTANEOUS"])
        links.append(f'<TLINK relType="{label}" eventInstanceID="ei{first}" relatedToEventInstance="ei{second}"/>')
    text = " ".join(f'<EVENT eid="e{number}">happened</EVENT>' for number in range(events))
    instances = [f'<MAKEINSTANCE eiid="ei{number}" eventID="e{number}"/>' for number in range(events)]
    return "\n".join([f"<TimeML><TEXT>{text}</TEXT>", *instances, *links, "</TimeML>"])


def report(name: str, gold: Path, system: Path) -> None:
    medians = []
    for closure in ("official", "exact"):
        command = [sys.executable, "-m", "tlinker", "score", str(gold), str(system), "--closure", closure]
        seconds = []
        for _ in range(REPEATS):
            start = time.perf_counter()
            subprocess.run(command, check=True, capture_output=True)
            seconds.append(time.perf_counter() - start)
        medians.append(f"{closure} {statistics.median(seconds):.2f} s")
    print(f"{name:28}", "   ".join(medians), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="?")
    if corpus := parser.parse_args().corpus:
        report("corpus against itself", corpus, corpus)
    with tempfile.TemporaryDirectory() as scratch:
        gold, system = Path(scratch, "gold.tml"), Path(scratch, "system.tml")
        for name, (events, reach) in SHAPES.items():
            gold.write_text(document(events, reach, wrong_share=0))
            system.write_text(document(events, reach, wrong_share=0.3))
            report(f"{LINKS:,} links, {name}", gold, system)


if __name__ == "__main__":
    main()
