"""Which files a run has finished, so that another can go on from there."""

import hashlib
import json
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import platformdirs

from tlinker.atomic import checksum
from tlinker.pipeline.tasks import Job, Outcome

log = logging.getLogger(__name__)


class Journal:
    """A line for each finished file, kept in the user's cache so that OUT holds only output."""

    def __init__(self, out: Path, settings: object, resume: bool) -> None:
        folder = Path(os.environ.get("TLINKER_CACHE") or platformdirs.user_cache_dir("tlinker")) / "runs"
        self._path = folder / f"{_digest(out.resolve())}.jsonl"
        self._settings = _digest(settings)
        self._finished: dict[str, dict[str, str]] = {}
        if resume:
            with suppress(OSError), self._path.open("rb") as lines:
                for line in lines:
                    # A kill may have cut a line short.
                    with suppress(ValueError, TypeError):
                        key, checksums = json.loads(line)
                        self._finished[key] = dict(checksums)
        self._stream: IO[bytes] | None = None

    def has_finished(self, job: Job) -> bool:
        """With these settings, from the input as it is now, and with outputs that are still as they were written."""
        checksums = self._finished.get(self._key(job))
        return checksums is not None and all(checksum(Path(path)) == known for path, known in checksums.items())

    @contextmanager
    def opened(self) -> Iterator[None]:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._stream = self._path.open("ab", buffering=0)
            self._stream.write(b"\n")
        except OSError as error:
            log.warning("%s: %s, so this run cannot be resumed. Set TLINKER_CACHE.", self._path, error.strerror)
        try:
            yield
        finally:
            if self._stream:
                self._stream.close()

    def record(self, outcome: Outcome) -> None:
        checksums = {str(Path(path).absolute()): known for path, known in outcome.checksums.items()}
        if self._stream and not outcome.errors:
            with suppress(OSError):
                self._stream.write(f"{json.dumps([self._key(outcome.job), checksums])}\n".encode())

    def _key(self, job: Job) -> str:
        return _digest((self._settings, job.source.resolve(), job.output.resolve()))


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:32]
