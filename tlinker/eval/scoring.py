"""Score system documents against gold ones."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path

from tlinker.errors import DocumentError, TlinkerError
from tlinker.eval.alignment import aligned_links
from tlinker.eval.awareness import Counts, count_links, total
from tlinker.eval.significance import RESAMPLES, SEED, Comparison, Interval, f1_interval, paired_test
from tlinker.relations.labels import LABELS, LinkKind
from tlinker.tml_io.document import Document
from tlinker.tml_io.folders import find_documents, output_name
from tlinker.tml_io.reader import read
from tlinker.version import __version__

NO_LINK = "(no link)"


@dataclass
class Score:
    """Counts by document, and what became of each gold link. `errors` are files that could not be used."""

    closure: str = "official"
    documents: dict[str, Counts] = field(default_factory=dict)
    outcomes: Counter[tuple[LinkKind, str, str]] = field(default_factory=Counter)
    warnings: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def add(self, name: str, gold: Document, system: Document) -> None:
        gold_links, system_links = aligned_links(gold, system)
        self.documents[name] = count_links(gold_links, system_links, self.closure)
        answers = {(link.source, link.target): link.label for link in reversed(system_links)}
        for written, link in zip(gold.links, gold_links, strict=True):
            self.outcomes[gold.kind_of(written), link.label, answers.get((link.source, link.target), NO_LINK)] += 1

    @property
    def total(self) -> Counts:
        return total(self.documents.values())

    @property
    def interval(self) -> Interval:
        return f1_interval(list(self.documents.values()))

    @property
    def signature(self) -> str:
        return f"awareness|closure:{self.closure}|bootstrap:{RESAMPLES}|seed:{SEED}|tlinker:{__version__}"

    def compared_with(self, other: "Score") -> Comparison:
        """A paired test against another system's score on the same documents."""
        if self.documents.keys() != other.documents.keys():
            raise TlinkerError("the two systems are scored on different documents. Give two folders, or two files.")
        return paired_test(list(self.documents.values()), [other.documents[name] for name in self.documents])

    def accuracy_by_kind(self) -> dict[LinkKind, tuple[int, int]]:
        """(right, all) among the gold links of each kind, without closure."""
        right: Counter[LinkKind] = Counter()
        seen: Counter[LinkKind] = Counter()
        for (kind, gold, system), count in self.outcomes.items():
            seen[kind] += count
            right[kind] += count * (gold == system)
        return {kind: (right[kind], seen[kind]) for kind in LinkKind if seen[kind]}

    def confusion(self) -> dict[str, Counter[str]]:
        """gold label -> system label -> links, each read from event to time, or else in text order."""
        table: dict[str, Counter[str]] = {}
        for (_, gold, system), count in self.outcomes.items():
            table.setdefault(gold, Counter())[system] += count
        return table


def score_files(
    gold_place: Path, system_place: Path, closure: str = "official", failed: Collection[Path] = ()
) -> Score:
    """Score two folders, two files, or a file and its namesake in a folder.

    A system file that is missing or unreadable counts as having no links; an unreadable gold file is left out.
    `failed` are system files that were not written this time, so that an older file there is not scored.
    """
    score = Score(closure)
    for name, gold_path, system_path in _paired_paths(gold_place, system_place, score.warnings.append):
        try:
            gold = read(gold_path)
        except DocumentError as error:
            score.errors.append(f"{error} It is left out of the score.")
            continue
        try:
            if system_path in failed:
                raise DocumentError(f"{system_path}: was not written.")
            if not system_path.exists():
                raise DocumentError(f"{system_path}: missing. Each gold file needs a system file of the same name.")
            system = read(system_path)
        except DocumentError as error:
            score.errors.append(f"{error} Its gold links count as missed.")
            system = Document(system_path, b"", gold.text)
        score.add(name, gold, system)
        score.warnings += dict.fromkeys([*_doubts(gold), *_doubts(system), *_text_differences(gold, system)])
    return score


def _paired_paths(gold: Path, system: Path, warn: Callable[[str], None]) -> list[tuple[str, Path, Path]]:
    gold_files, system_files = find_documents(gold), find_documents(system)
    if system.is_dir():
        pairs = [
            (name.as_posix(), path, system_files.get(name, system / output_name(name)))
            for name, path in gold_files.items()
        ]
        extra = sorted(set(system_files.values()) - {system_path for _, _, system_path in pairs})
        if extra and gold.is_dir():
            warn(f"{extra[0]}: has no gold file and is not scored ({len(extra)} such in all).")
        return pairs
    gold_file = gold / system.name if gold.is_dir() else gold
    return [(gold_file.name, gold_file, system)]


def _doubts(document: Document) -> Iterable[str]:
    yield from document.warnings
    if document.content and not document.links:
        yield f"{document.path}: has no <TLINK>."
    foreign = Counter(link.label for link in document.links if link.label not in LABELS)
    for label, count in foreign.items():
        yield (
            f"{document.path}: {count} of {len(document.links)} links have the label {label}, "
            "which is not a TimeML relation. They are counted, and match only the same label."
        )


def _text_differences(gold: Document, system: Document) -> Iterable[str]:
    if gold.text.rstrip() != system.text.rstrip():
        same = next(i for i, (one, other) in enumerate(zip_longest(gold.text, system.text)) if one != other)
        yield (
            f"{system.path}: its text differs from gold at character {same} ({system.text[same : same + 20]!r}, "
            f"gold has {gold.text[same : same + 20]!r}). Entities are matched by position, so the score may be "
            "too low. Keep the gold text unchanged."
        )
