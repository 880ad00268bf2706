"""What is done to one file of a run, in whichever process that happens."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, Protocol

from tlinker.atomic import checksum
from tlinker.errors import DocumentError, StorageError, TlinkerError
from tlinker.relations.labels import LinkKind
from tlinker.tml_io import inputs, outputs
from tlinker.tml_io.document import Document, Format
from tlinker.tml_io.folders import TYPE_SYSTEM, format_of

_DOCUMENTS_WARNED_OF = 20


class Job(NamedTuple):
    """TimeML and XMI hold one document a file, so several go into `folder` instead, if there may be one."""

    source: Path
    output: Path
    folder: Path | None = None

    def absolute(self) -> "Job":
        return Job(self.source.absolute(), self.output.absolute(), self.folder and self.folder.absolute())


@dataclass
class Tally:
    """`events` and `times` are new ones. `lost` counts the documents that had what the output's format cannot hold."""

    documents: int = 0
    events: int = 0
    times: int = 0
    links: int = 0
    kept: int = 0
    unlabelled: Counter[LinkKind] = field(default_factory=Counter)
    lost: Counter[str] = field(default_factory=Counter)

    def add(self, other: "Tally") -> None:
        for name, count in vars(other).items():
            setattr(self, name, getattr(self, name) + count)


@dataclass
class Outcome:
    """`checksums` are those of the input as read and of each file written. After `is_fatal` no job can work."""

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


def _write_outputs(task: Task, job: Job, outcome: Outcome) -> None:
    to = format_of(job.output)
    documents = inputs.read_each(job.source)
    first_two = list(islice(documents, 2))
    done = _applied(task, chain(first_two, documents), to, outcome)
    if to == "jsonl" or len(first_two) == 1:
        if first := next(done, None):
            _write(job.output, chain([first[1]], (content for _, content in done)), outcome)
        return
    if job.folder is None:
        raise DocumentError(
            f"{job.source}: holds several documents, and {job.output} can hold one. Give a folder, and --to."
        )
    taken = set()
    for document, content in done:
        name = "".join(c if c.isalnum() or c in "-_. " else "_" for c in document.name).strip(". ")[:100] or "_"
        while name.casefold() in taken:
            name += f"-{document.line}"
        taken.add(name.casefold())
        _write(job.folder / f"{name}.{to}", iter([content]), outcome)


def _applied(
    task: Task, documents: Iterator[Document | DocumentError], to: Format, outcome: Outcome
) -> Iterator[tuple[Document, bytes]]:
    warned_of = 0
    for document in documents:
        if isinstance(document, DocumentError):
            outcome.errors.append(str(document))
            continue
        known = len(outcome.warnings)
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
        warned_of += len(outcome.warnings) > known
        if warned_of > _DOCUMENTS_WARNED_OF:
            del outcome.warnings[known:]
    if (more := warned_of - _DOCUMENTS_WARNED_OF) > 0:
        outcome.warnings.append(f"{outcome.job.source}: {more:,} more of its documents have warnings.")


def _write(path: Path, pieces: Iterator[bytes], outcome: Outcome) -> None:
    existed = path.exists()
    outputs.save(path, pieces, outcome.job.source)
    outcome.replaced += existed
    for each in (path, path.with_name(TYPE_SYSTEM)) if format_of(path) == "xmi" else (path,):
        outcome.checksums[str(each)] = checksum(each)
