"""Run a pipeline over a folder, one document at a time."""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tlinker.errors import DocumentError, TlinkerError
from tlinker.pipeline.chain import Pipeline
from tlinker.progress import progress
from tlinker.relations.labels import LinkKind
from tlinker.tml_io.folders import find_documents, is_document_name, output_name
from tlinker.typesystem.cas import Type, select
from tlinker.typesystem.links import kind_of

log = logging.getLogger(__name__)


@dataclass
class Summary:
    documents: int = 0
    links: int = 0
    kept: int = 0
    unlabelled: Counter[LinkKind] = field(default_factory=Counter)
    replaced: int = 0
    failed: list[Path] = field(default_factory=list)


def plan(source: Path, out: Path, protected: Sequence[Path] = ()) -> dict[Path, Path]:
    """Each input with its output. Nothing under `source` or `protected` may be written over."""
    inputs = find_documents(source)
    if source.is_dir() and source.resolve() in out.resolve().parents:
        raise TlinkerError(
            f"{out}: lies inside {source}, where it would be taken for input. Choose a folder outside it."
        )
    if not source.is_dir() and is_document_name(out.name) and not out.is_dir():
        jobs = {source: out}
    elif out.exists() and not out.is_dir():
        raise TlinkerError(f"{out}: is a file, but the output needs a folder. Choose another name.")
    else:
        jobs = {path: out / output_name(name) for name, path in inputs.items()}
    originals = {
        _identity(path)
        for place in (inputs, *map(find_documents, protected))
        for path in place.values()
        if path.exists()
    }
    claimed: dict[Path, Path] = {}
    for path, output in jobs.items():
        if output.exists() and _identity(output) in originals:
            raise TlinkerError(
                f"{output}: is an input or a gold file, and those are never overwritten. "
                "Choose an output folder outside them."
            )
        if claimed.setdefault(output, path) != path:
            raise TlinkerError(f"{claimed[output]} and {path} would both be written to {output}. Rename one.")
    return jobs


def run(pipeline: Pipeline, jobs: Mapping[Path, Path], keep_labels: bool = False) -> Summary:
    """A document that fails is named, and the others are still done."""
    summary = Summary()
    for path, output in progress(jobs.items(), "annotate"):
        existed = output.exists()
        try:
            result = pipeline.annotate(path, keep_labels=keep_labels)
            result.write(output)
        except DocumentError as error:
            log.error("%s", error)
            summary.failed.append(path)
            continue
        for warning in result.warnings:
            log.warning("%s", warning)
        summary.documents += 1
        summary.replaced += existed
        for link in select(result.cas, Type.LINK):
            if link.keptType:
                summary.kept += 1
            elif link.relationType:
                summary.links += 1
            else:
                summary.unlabelled[kind_of(link)] += 1
    return summary


def _identity(path: Path) -> tuple[int, int]:
    """Equal for all names of one file, through links and on file systems that ignore case."""
    status = path.stat()
    return status.st_dev, status.st_ino
