"""Run the tables of an experiment."""

from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

from tlinker import atomic
from tlinker.corpora.gold import read_gold
from tlinker.errors import TlinkerError
from tlinker.eval.awareness import Counts, total
from tlinker.eval.scoring import Score
from tlinker.eval.significance import Comparison, Interval, f1_interval, paired_test
from tlinker.pipeline.cuts import cut_to
from tlinker.pipeline.experiment_file import Row, Table, folder_name
from tlinker.pipeline.recipe import Recipe
from tlinker.pipeline.workbench import Example, Split, Workbench, examples_of
from tlinker.progress import progress
from tlinker.tml_io.cas import labels_of
from tlinker.tml_io.writer import relabelled


class RowResult(NamedTuple):
    """Counts are pooled over the seeds. `comparison` is with the row that this one is tested against."""

    row: Row
    counts: Counts
    interval: Interval
    f1_by_seed: list[float]
    comparison: Comparison | None


class TableResult(NamedTuple):
    table: Table
    documents: int
    gold_links: int
    rows: list[RowResult]


def run_tables(tables: Sequence[tuple[Table, list[Recipe]]], data: Path, out: Path) -> Iterator[TableResult]:
    """Yield each table as it is done. Predictions go to OUT/TABLE/ROW/seed-N/."""
    names = dict.fromkeys(name for table, _ in tables for name in (table.corpus, table.test) if name)
    if missing := [name for name in names if not (data / name).exists()]:
        raise TlinkerError(
            f"{data / missing[0]}: no such corpus. Give --data the folder that holds {' and '.join(names)}."
        )
    corpora = {name: examples_of(read_gold([data / name])) for name in names}
    splits = [_splits(table, corpora) for table, _ in tables]
    workbench = Workbench([example for examples in corpora.values() for example in examples])
    for (table, recipes), table_splits in zip(tables, splits, strict=True):
        scores = {(row.name, seed): Score() for row in table.rows for seed in table.seeds}
        held_out = [example for split in table_splits for example in split.held_out]
        cut = cut_to(table.score_on)
        kept = {example: cut.positions(example.gold) if cut else None for example in held_out}
        # Rows come innermost, so that neighbours with the same ranker share its training.
        runs = list(product(table.seeds, table_splits, zip(table.rows, recipes, strict=True)))
        for seed, split, (row, recipe) in progress(runs, f"table {table.name}", "run"):
            workbench.run(recipe.steps, split, seed)
            folder = out / folder_name(table.name) / folder_name(row.name) / f"seed-{seed}"
            for example in split.held_out:
                name = _relative_name(example, data / (table.test or table.corpus))
                scores[row.name, seed].add(name, example.gold, example.predicted(), kept[example])
                atomic.write_file(folder / name, relabelled(example.gold, labels_of(example.cas)))
        gold_links = sum(
            len(example.gold.links if positions is None else positions) for example, positions in kept.items()
        )
        yield TableResult(table, len(held_out), gold_links, [_result(row, table, scores) for row in table.rows])


def _splits(table: Table, corpora: dict[str, list[Example]]) -> list[Split]:
    examples = [example for example in corpora[table.corpus] if example.fold in table.folds]
    if table.test:
        seen = {example.gold.text for example in examples}
        if leaked := [example.gold.path for example in corpora[table.test] if example.gold.text in seen]:
            raise TlinkerError(f"{leaked[0]}: this test document is in the training corpus too. Remove it from one.")
        splits = [Split(tuple(examples), tuple(corpora[table.test]))]
    else:
        splits = [
            Split(tuple(e for e in examples if e.fold not in group), tuple(e for e in examples if e.fold in group))
            for group in table.held_out
        ]
    if not all(split.training and split.held_out for split in splits):
        raise TlinkerError(f"table {table.name!r}: {table.corpus} has too few documents for these folds. Use fewer.")
    return splits


def _relative_name(example: Example, corpus: Path) -> str:
    return example.gold.path.relative_to(corpus).as_posix() if corpus.is_dir() else corpus.name


def _result(row: Row, table: Table, scores: dict[tuple[str, int], Score]) -> RowResult:
    def by_document(name: str) -> list[Counts]:
        runs = [scores[name, seed].documents.values() for seed in table.seeds]
        return [total(counts) for counts in zip(*runs, strict=True)]

    counts = by_document(row.name)
    comparison = paired_test(counts, by_document(row.against)) if row.against else None
    f1_by_seed = [scores[row.name, seed].total.f1 for seed in table.seeds]
    return RowResult(row, total(counts), f1_interval(counts), f1_by_seed, comparison)
