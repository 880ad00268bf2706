"""tlinker experiment"""

import json
import logging
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from tlinker.cli.common import DONE, Commands, add_command, counted, percent, table
from tlinker.errors import TlinkerError

if TYPE_CHECKING:
    from tlinker.pipeline.experiment import RowResult, TableResult

log = logging.getLogger(__name__)


def register(commands: Commands) -> None:
    parser = add_command(
        commands, "experiment", "run an experiment, and print its tables beside published figures", run
    )
    parser.add_argument("experiment", metavar="thesis|FILE.toml", help="a bundled experiment or your own")
    parser.add_argument(
        "--data", metavar="DIR", type=Path, help="where its corpora lie (default: beside FILE.toml, else here)"
    )
    parser.add_argument("--table", metavar="NAME", action="append", help="run only this table; may be repeated")
    parser.add_argument(
        "--out", metavar="FOLDER", type=Path, help="a new folder for predictions and results (default: out/NAME)"
    )


def run(options: Namespace) -> int:
    from tlinker import atomic
    from tlinker.pipeline.experiment import run_tables
    from tlinker.pipeline.experiment_file import folder_name, read_experiment

    tables = read_experiment(options.experiment)
    names = [each.name for each, _ in tables]
    if unknown := [name for name in options.table or () if name not in names]:
        raise TlinkerError(f"{options.experiment}: has no table {unknown[0]!r}. Choose from {', '.join(names)}.")
    chosen = [(each, recipes) for each, recipes in tables if each.name in (options.table or names)]
    out = options.out or Path("out", Path(options.experiment).stem)
    for each, _ in chosen:
        atomic.require_unused(out / folder_name(each.name))
    for result in run_tables(chosen, options.data or Path(options.experiment).parent, out):
        results = json.dumps([_as_json(row) for row in result.rows], indent=2)
        atomic.write_file(out / folder_name(result.table.name) / "results.json", results.encode())
        print(_as_text(result), end="\n\n", flush=True)
    log.info("Predictions and results are in %s", out)
    return DONE


def _as_text(result: "TableResult") -> str:
    about = result.table
    links = counted(result.gold_links, "gold link" if about.score_on == "all" else f"{about.score_on} link")
    header = ["Row", "P", "R", "F1", "95% interval", "published", "by seed", "paired test"]
    rows = [_cells(row) for row in result.rows]
    used = [column for column in range(len(header)) if any(row[column] for row in rows)]
    lines = [
        f"{about.name}  {about.title}".rstrip(),
        f"{links} in {counted(result.documents, 'document')}",
        table([[row[column] for column in used] for row in (header, *rows)]),
    ]
    if any(row[header.index("published")].endswith("*") for row in rows):
        lines.append("* outside our interval")
    return "\n".join(lines)


def _cells(result: "RowResult") -> list[str]:
    row, counts, (low, high), f1_by_seed, comparison = result
    published = paired = ""
    if row.published is not None:
        published = f"{row.published:.2f}{' ' if 100 * low <= row.published <= 100 * high else '*'}"
    if comparison:
        difference, (least, most), p_value = comparison
        paired = (
            f"{100 * difference:+.2f} ({100 * least:+.2f} to {100 * most:+.2f}) on {row.against}, p = {p_value:.3f}"
        )
    spread = f"{percent(min(f1_by_seed))} to {percent(max(f1_by_seed))}" if len(f1_by_seed) > 1 else ""
    scores = map(percent, (counts.precision, counts.recall, counts.f1))
    return [row.name, *scores, f"{percent(low)} to {percent(high)}", published, spread, paired]


def _as_json(result: "RowResult") -> dict[str, object]:
    return {
        "row": result.row.name,
        "precision": result.counts.precision,
        "recall": result.counts.recall,
        "f1": result.counts.f1,
        "f1_interval": result.interval,
        "f1_by_seed": result.f1_by_seed,
        "published": result.row.published,
        "against": result.comparison and {"row": result.row.against, **result.comparison._asdict()},
    }
