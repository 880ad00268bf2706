"""Get a pretrained encoder from a folder or from the Hugging Face hub."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers

from tlinker.errors import TlinkerError

log = logging.getLogger(__name__)


def load_pretrained(name: str, advice: str = "", layers: int | None = None) -> tuple[Any, Any]:
    """The tokenizer, and the model or its first `layers`. The network is asked only for what is not here yet."""
    if Path(name).is_absolute() and not Path(name).is_dir():
        raise TlinkerError(f"{name}: no such folder of an encoder. {advice}")
    try:
        return _load(name, layers, local_files_only=True)
    except Exception as error:
        if Path(name).is_absolute():
            raise _failure(name, "is no folder with a transformers encoder and its tokenizer", error, advice) from error
    log.info("Downloading the encoder %s from the Hugging Face hub; this is needed once.", name)
    try:
        return _load(name, layers, local_files_only=False)
    except Exception as error:
        raise _failure(name, "cannot be downloaded from the Hugging Face hub", error, advice) from error


def _load(name: str, layers: int | None, local_files_only: bool) -> tuple[Any, Any]:
    with _quiet(hide_progress=local_files_only):
        config = transformers.AutoConfig.from_pretrained(name, local_files_only=local_files_only)
        config.num_hidden_layers = min(config.num_hidden_layers, layers or config.num_hidden_layers)
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, local_files_only=local_files_only)
        # Without its files a tokenizer loads all the same, and knows nothing but its special pieces.
        if len(tokenizer) <= len(tokenizer.all_special_ids):
            raise FileNotFoundError("the tokenizer's files are missing")
        model = transformers.AutoModel.from_pretrained(
            name, config=config, dtype=torch.float32, local_files_only=local_files_only
        )
    if getattr(model, "pooler", None) is not None:
        model.pooler = None
    return tokenizer, model


@contextmanager
def _quiet(hide_progress: bool) -> Iterator[None]:
    """transformers reports the heads that an encoder's checkpoint has and we do not use."""
    reporting = transformers.utils.logging
    verbosity, had_bars = reporting.get_verbosity(), reporting.is_progress_bar_enabled()
    reporting.set_verbosity_error()
    if hide_progress and had_bars:
        reporting.disable_progress_bar()
    try:
        yield
    finally:
        reporting.set_verbosity(verbosity)
        if hide_progress and had_bars:
            reporting.enable_progress_bar()


def _failure(name: str, what: str, error: Exception, advice: str) -> TlinkerError:
    cause = str(error).strip().partition("\n")[0].rstrip(".")
    return TlinkerError(f"the encoder {name} {what} ({cause}). {advice}")
