"""Files and folders that appear whole or not at all."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tlinker.errors import DocumentError, TlinkerError


def _draft_beside(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.with_name(f".tlinker-{uuid.uuid4().hex}.partial")


def write_file(path: Path, content: bytes) -> None:
    try:
        draft = _draft_beside(path)
        try:
            with draft.open("xb") as stream:
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise DocumentError(f"{path}: cannot be written ({error.strerror}). Choose another place for it.") from error


def require_new_file(path: Path) -> None:
    if path.exists():
        raise TlinkerError(f"{path}: already exists. Remove it or choose another name.")


def require_unused(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise TlinkerError(f"{folder}: already exists and is not empty. Remove it or choose a new folder.")


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """Yield a draft that becomes `path` on success. A path that holds anything is refused before the work starts."""
    require_unused(path)
    try:
        draft = _draft_beside(path.resolve())
        draft.mkdir()
    except OSError as error:
        raise TlinkerError(f"{path}: cannot be made ({error.strerror}). Choose another place for it.") from error
    try:
        yield draft
        if path.exists():
            path.resolve().rmdir()
        draft.rename(path.resolve())
    finally:
        shutil.rmtree(draft, ignore_errors=True)
