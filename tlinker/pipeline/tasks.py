"""What is done to one file of a run, in whichever process that happens."""

import hashlib
import threading
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from tlinker.errors import DocumentError, StorageError, TlinkerError
from tlinker.relations.labels import UNLABELLED, LinkKind
from tlinker.tml_io import inputs, outputs
from tlinker.tml_io.document import Document, Format
from tlinker.tml_io.folders import format_of

if TYPE_CHECKING:
    from tlinker.pipeline.chain import Pipeline


class Job(NamedTuple):
    source: Path
    output: Path

    def absolute(self) -> "Job":
        return Job(self.source.absolute(), self.output.absolute())


@dataclass
class Tally:
    """`lost` counts the documents that had something which the output's format cannot hold."""

    documents: int = 0
    links: int = 0
    kept: int = 0
    unlabelled: Counter[LinkKind] = field(default_factory=Counter)
    lost: Counter[str] = field(default_factory=Counter)

    def add(self, other: "Tally") -> None:
        for name, count in vars(other).items():
            setattr(self, name, getattr(self, name) + count)


@dataclass
class Outcome:
    """`checksums` are those of the input as read and of each file written. After `is_fatal` no write can work."""

    job: Job
    tally: Tally = field(default_factory=Tally)
    warnings: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    checksums: dict[str, str] = field(default_factory=dict)
    replaced: int = 0
    is_fatal: bool = False


class Task(Protocol):
    """Small and picklable, since it travels to the workers with each job."""

    def start(self) -> None:
        """Load what it needs, once in each process."""

    def apply(self, document: Document, to: Format, outcome: Outcome) -> bytes: ...


@dataclass(frozen=True)
class Annotate:
    """`version` tells the model from any other that was ever at its place."""

    model: str
    version: str
    stanza: str | None = None
    encoder: str | None = None
    device: str = "auto"
    keep_labels: bool = False

    def start(self) -> None:
        with _ONE_AT_A_TIME:
            _pipeline(self)

    def apply(self, document: Document, to: Format, outcome: Outcome) -> bytes:
        from tlinker.pipeline.chain import label
        from tlinker.pipeline.result import labelled_links, written

        with _ONE_AT_A_TIME:
            result = label(_pipeline(self), document, self.keep_labels)
        content = written(document, result.cas, to)
        outcome.warnings += result.warnings
        outcome.tally.lost.update(outputs.losses(document, document.links, to))
        for link, old in zip(labelled_links(document, result.cas), document.links, strict=True):
            if link is old:
                outcome.tally.kept += document.resolves(link)
            elif link.label == UNLABELLED:
                outcome.tally.unlabelled[document.kind_of(link)] += 1
            else:
                outcome.tally.links += 1
        return content


# A Dask worker may have several threads, and a pipeline is for one.
_ONE_AT_A_TIME = threading.Lock()


@lru_cache(maxsize=1)
def _pipeline(task: Annotate) -> "Pipeline":
    from tlinker.pipeline.model_folder import load

    return load(task.model, stanza=task.stanza, encoder=task.encoder, device=task.device)


def perform(task: Task, job: Job) -> Outcome:
    """A fault of the file is part of the outcome. A fault of the task itself, such as a damaged model, is raised."""
    task.start()
    outcome = Outcome(job)
    try:
        outcome.checksums[str(job.source)] = checksum(job.source)
        _write_outputs(task, job, outcome)
    except DocumentError as error:
        outcome.errors.append(str(error))
        outcome.tally, outcome.is_fatal = Tally(), isinstance(error, StorageError)
    return outcome


def checksum(path: Path) -> str:
    """Empty for a file that cannot be read."""
    try:
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:
        return ""


def _write_outputs(task: Task, job: Job, outcome: Outcome) -> None:
    to = format_of(job.output)
    documents = inputs.read_each(job.source)
    first_two = list(islice(documents, 2))
    done = _applied(task, chain(first_two, documents), to, outcome)
    if to == "jsonl" or len(first_two) == 1:
        if first := next(done, None):
            _write(job.output, chain([first[1]], (content for _, content in done)), outcome)
        return
    # TimeML and XMI hold one document a file, so several get a folder.
    taken = set()
    for document, content in done:
        name = "".join(c if c.isalnum() or c in "-_. " else "_" for c in document.name).strip(". ")[:100] or "_"
        while name.casefold() in taken:
            name += f"-{document.line}"
        taken.add(name.casefold())
        _write(job.output.with_suffix("") / f"{name}.{to}", iter([content]), outcome)


def _applied(
    task: Task, documents: Iterator[Document | DocumentError], to: Format, outcome: Outcome
) -> Iterator[tuple[Document, bytes]]:
    for document in documents:
        if isinstance(document, DocumentError):
            outcome.errors.append(str(document))
            continue
        try:
            content = task.apply(document, to, outcome)
        except DocumentError as error:
            outcome.errors.append(str(error))
        except TlinkerError:
            raise
        except Exception as error:
            # One odd document must not end a run of a million.
            outcome.errors.append(f"{document.place}: tlinker failed on it ({error!r}). Split it, or report it.")
        else:
            outcome.tally.documents += 1
            yield document, content


def _write(path: Path, pieces: Iterator[bytes], outcome: Outcome) -> None:
    existed = path.exists()
    outputs.save(path, pieces, outcome.job.source)
    outcome.replaced += existed
    outcome.checksums[str(path)] = checksum(path)
