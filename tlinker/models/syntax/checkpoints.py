"""Stanza's checkpoints are pickles. These functions store them as JSON and safetensors, and restore them."""

import base64
from pathlib import Path
from typing import Any

import torch

from tlinker.models import storage

PARTS = ("tokenize", "pos", "lemma", "depparse", "pretrain")


def store(checkpoint_file: Path, stem: Path) -> None:
    arrays: dict[str, Any] = {}

    def plain(value: Any) -> Any:
        """JSON as it is where it can; otherwise a one-item object whose key, such as $tuple, names the type."""
        if isinstance(value, torch.Tensor):
            arrays[str(len(arrays))] = value.numpy()
            return {"$tensor": str(len(arrays) - 1)}
        if isinstance(value, bytes):
            return {"$bytes": base64.b64encode(value).decode()}
        if isinstance(value, dict):
            return {"$dict": [[plain(key), plain(item)] for key, item in value.items()]}
        if isinstance(value, tuple):
            return {"$tuple": [plain(item) for item in value]}
        if isinstance(value, set):
            return {"$set": [plain(item) for item in sorted(value)]}
        return [plain(item) for item in value] if isinstance(value, list) else value

    storage.save(stem, plain(torch.load(checkpoint_file, weights_only=True)), arrays)


def restore(stem: Path, checkpoint_file: Path) -> None:
    with storage.opened(stem) as (description, arrays):

        def original(value: Any) -> Any:
            if isinstance(value, list):
                return [original(item) for item in value]
            if not isinstance(value, dict):
                return value
            ((kind, content),) = value.items()
            if kind == "$tensor":
                return torch.from_numpy(arrays[content])
            if kind == "$bytes":
                return base64.b64decode(content)
            return {"$dict": dict, "$tuple": tuple, "$set": set}[kind](original(content))

        torch.save(original(description), checkpoint_file)
