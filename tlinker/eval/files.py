"""Score files and folders, and say what stands in the way."""

import gc
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from tlinker.errors import DocumentError
from tlinker.eval.scoring import Metric, Score
from tlinker.relations.labels import LABELS, START_ORDERS
from tlinker.tml_io.document import Document
from tlinker.tml_io.folders import find_documents, output_name
from tlinker.tml_io.reader import read

_KNOWN_LABELS = {
    "awareness": (LABELS, "which is not a TimeML relation. They are counted, and match only the same label."),
    "matres": (START_ORDERS, f"which MATRES does not have. Its metric is for {', '.join(START_ORDERS)}."),
}
_BATCH = 16
# Below this many batches for each process, starting it costs more than it saves.
_BATCHES_PER_WORKER = 4


class Cut(NamedTuple):
    """A named choice of a gold document's links, by their positions."""

    name: str
    positions: Callable[[Document], Collection[int]]


def score_files(
    gold_place: Path,
    system_place: Path,
    closure: str = "official",
    failed: Collection[Path] = (),
    cut: Cut | None = None,
    workers: int = 1,
    metric: Metric = "awareness",
) -> Score:
    """Score two folders, two files, or a file and its namesake in a folder, in up to `workers` processes.

    A system file that is missing or unreadable counts as having no links; an unreadable gold file is left out.
    `failed` are system files that were not written this time, so that an older file there is not scored.
    """
    score = Score(closure, cut.name if cut else "all", metric)
    pairs = _paired_paths(gold_place, system_place, score.warnings.append)
    batches = [pairs[start : start + _BATCH] for start in range(0, len(pairs), _BATCH)]
    score_batch = partial(_score_batch, closure=closure, failed=failed, cut=cut, metric=metric)
    workers = 1 if cut else min(workers, len(batches) // _BATCHES_PER_WORKER)
    if workers > 1:
        with ProcessPoolExecutor(workers, initializer=_collect_garbage_rarely) as pool:
            parts = list(pool.map(score_batch, batches))
    else:
        parts = list(map(score_batch, batches))
    for part in parts:
        score.absorb(part)
    return score


def _collect_garbage_rarely() -> None:
    """Graphs are many small objects, and Python's default would spend a fifth of the time on looking at them."""
    gc.freeze()
    gc.set_threshold(50_000)


def _score_batch(
    pairs: Sequence[tuple[str, Path, Path]], closure: str, failed: Collection[Path], cut: Cut | None, metric: Metric
) -> Score:
    score = Score(closure, metric=metric)
    for name, gold_path, system_path in pairs:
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
        score.add(name, gold, system, cut.positions(gold) if cut else None)
        score.warnings += dict.fromkeys(
            [*_doubts(gold, metric), *_doubts(system, metric), *_text_differences(gold, system)]
        )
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


def _doubts(document: Document, metric: Metric) -> Iterable[str]:
    yield from document.warnings
    if document.content and not document.links:
        yield f"{document.path}: has no <TLINK>."
    known, explanation = _KNOWN_LABELS[metric]
    for label, count in Counter(link.label for link in document.links if link.label not in known).items():
        yield f"{document.path}: {count} of {len(document.links)} links have the label {label}, {explanation}"


def _text_differences(gold: Document, system: Document) -> Iterable[str]:
    if gold.text.rstrip() != system.text.rstrip():
        same = next(i for i, (one, other) in enumerate(zip_longest(gold.text, system.text)) if one != other)
        yield (
            f"{system.path}: its text differs from gold at character {same} ({system.text[same : same + 20]!r}, "
            f"gold has {gold.text[same : same + 20]!r}). Entities are matched by position, so the score may be "
            "too low. Keep the gold text unchanged."
        )
