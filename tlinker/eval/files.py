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
from tlinker.eval.entities import count_entities
from tlinker.eval.scoring import Metric, Score
from tlinker.relations.labels import LABELS, START_ORDERS, TIMEML, LabelSet
from tlinker.tml_io.document import Document
from tlinker.tml_io.folders import find_documents, output_name
from tlinker.tml_io.inputs import read_each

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
    labels: LabelSet = TIMEML,
    entities: bool = False,
) -> Score:
    """Score two folders, two files, or a file and its namesake in a folder, in up to `workers` processes.

    A system file that is missing or unreadable counts as having no links; an unreadable gold file is left out.
    `failed` are system files that were not written this time, so that an older file there is not scored.
    """
    score = Score(closure, cut.name if cut else "all", metric, labels)
    pairs = _paired_paths(gold_place, system_place, score.warnings.append)
    batches = [pairs[start : start + _BATCH] for start in range(0, len(pairs), _BATCH)]
    score_batch = partial(
        _score_batch,
        empty=partial(Score, closure, metric=metric, labels=labels),
        failed=failed,
        cut=cut,
        entities=entities,
    )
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
    pairs: Sequence[tuple[str, Path, Path]],
    empty: Callable[[], Score],
    failed: Collection[Path],
    cut: Cut | None,
    entities: bool,
) -> Score:
    score = empty()
    for name, gold_path, system_path in pairs:
        golds = _readable(read_each(gold_path), score.errors, "It is left out of the score.")
        if not golds:
            continue
        found: Iterable[Document | DocumentError]
        if system_path in failed:
            found = [DocumentError(f"{system_path}: was not written.")]
        elif not system_path.exists():
            found = [DocumentError(f"{system_path}: missing. Each gold file needs a system file of the same name.")]
        else:
            found = read_each(system_path)
        systems = _readable(found, score.errors, "Its gold links count as missed.")
        # The documents of JSON Lines go by their ids, and those without by their lines.
        by_name = {_within(system): system for system in systems}
        for gold in golds:
            system = systems[0] if len(golds) == len(systems) == 1 else by_name.get(_within(gold))
            if systems and not system:
                score.errors.append(f"{system_path}: has no document {gold.name}. Its gold links count as missed.")
            system = system or Document(system_path, b"", gold.text)
            score.add(
                f"{name}:{gold.line}" if len(golds) > 1 else name, gold, system, cut.positions(gold) if cut else None
            )
            if entities:
                score.add_entities(count_entities(gold, system))
            doubts = [*_doubts(gold, score), *_doubts(system, score), *_text_differences(gold, system)]
            score.warnings += dict.fromkeys(doubts)
    return score


def _readable(found: Iterable[Document | DocumentError], errors: list[str], consequence: str) -> list[Document]:
    documents = []
    for each in found:
        if isinstance(each, Document):
            documents.append(each)
        else:
            errors.append(f"{each} {consequence}")
    return documents


def _within(document: Document) -> str:
    return document.name.removeprefix(f"{document.path.stem}-")


def _paired_paths(gold: Path, system: Path, warn: Callable[[str], None]) -> list[tuple[str, Path, Path]]:
    """By name, or else by name without the ending, so that the two sides may be in different formats."""
    gold_files, system_files = find_documents(gold), find_documents(system)
    if system.is_dir():
        by_stem = {name.with_suffix(""): path for name, path in system_files.items()}
        pairs = [
            (
                name.as_posix(),
                path,
                system_files.get(name) or by_stem.get(output_name(name).with_suffix("")) or system / output_name(name),
            )
            for name, path in gold_files.items()
        ]
        extra = sorted(set(system_files.values()) - {system_path for _, _, system_path in pairs})
        if extra and gold.is_dir():
            warn(f"{extra[0]}: has no gold file and is not scored ({len(extra)} such in all).")
        return pairs
    gold_file = gold
    if gold.is_dir():
        namesakes = (path for name, path in gold_files.items() if name.with_suffix("") == Path(system.stem))
        gold_file = gold_files.get(Path(system.name)) or next(namesakes, gold / system.name)
    return [(gold_file.name, gold_file, system)]


def _doubts(document: Document, score: Score) -> Iterable[str]:
    yield from document.warnings
    if document.content and not document.links:
        yield f"{document.place}: has no links."
    if score.labels.definition or score.metric == "micro":
        known, explanation = score.labels.answers, "which is not in the label set. It matches only itself."
    elif score.metric == "matres":
        known, explanation = START_ORDERS, f"which MATRES does not have. Its metric is for {', '.join(START_ORDERS)}."
    else:
        known, explanation = LABELS, "which is not a TimeML relation. They are counted, and match only the same label."
    for label, count in Counter(link.label for link in document.links if link.label not in known).items():
        yield f"{document.place}: {count} of {len(document.links)} links have the label {label}, {explanation}"


def _text_differences(gold: Document, system: Document) -> Iterable[str]:
    if gold.text.rstrip() != system.text.rstrip():
        same = next(i for i, (one, other) in enumerate(zip_longest(gold.text, system.text)) if one != other)
        yield (
            f"{system.path}: its text differs from gold at character {same} ({system.text[same : same + 20]!r}, "
            f"gold has {gold.text[same : same + 20]!r}). Entities are matched by position, so the score may be "
            "too low. Keep the gold text unchanged."
        )
