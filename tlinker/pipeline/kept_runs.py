"""One row of an experiment with one seed, kept on disk so that it need not be run again."""

import hashlib
import json
from collections import Counter
from pathlib import Path

from tlinker import atomic
from tlinker.eval.awareness import Counts
from tlinker.eval.scoring import Metric, Score
from tlinker.relations.labels import LabelSet, LinkKind


class Run:
    """`inputs` is all that the result depends on."""

    def __init__(self, folder: Path, inputs: object, metric: Metric, labels: LabelSet) -> None:
        self.folder = folder
        self.seconds = 0.0
        self.device = "cpu"
        self._fingerprint = hashlib.sha256(json.dumps([inputs, labels.definition]).encode()).hexdigest()
        self._metric, self._labels = metric, labels
        self._scores: dict[str, Score] = {}

    def score_on(self, test: str) -> Score:
        return self._scores.setdefault(test, Score(metric=self._metric, labels=self._labels))

    def save(self, device: str) -> None:
        self.device = device
        tests = {
            test: {"documents": score.documents, "outcomes": list(score.outcomes.items())}
            for test, score in self._scores.items()
        }
        record = {"inputs": self._fingerprint, "seconds": self.seconds, "device": device, "tests": tests}
        atomic.write_file(self.folder / "run.json", json.dumps(record).encode())

    def load(self) -> bool:
        """False if it was never finished, or with other inputs."""
        try:
            record = json.loads((self.folder / "run.json").read_bytes())
            if record["inputs"] != self._fingerprint:
                return False
            scores = {
                test: Score(
                    metric=self._metric,
                    documents={name: Counts(*counts) for name, counts in saved["documents"].items()},
                    outcomes=Counter({(LinkKind(kind), gold, said): n for (kind, gold, said), n in saved["outcomes"]}),
                )
                for test, saved in record["tests"].items()
            }
            self.seconds, self.device, self._scores = record["seconds"], record["device"], scores
        except (OSError, ValueError, LookupError, TypeError):
            return False
        return True
