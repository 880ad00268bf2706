"""Store torch networks whose shape follows from a small description."""

from pathlib import Path
from typing import Any, Self

import torch
from torch import nn

from tlinker.models import storage


class StoredNetwork(nn.Module):
    """`description` holds the arguments that make the same network again."""

    def __init__(self, **description: Any) -> None:
        super().__init__()
        self.description = description

    def round_weights(self) -> None:
        """To the precision of storage, so that saving changes no prediction."""
        self._assign({name: storage.as_stored(array) for name, array in self._arrays().items()})

    def save(self, stem: Path) -> None:
        storage.save(stem, self.description, self._arrays())

    @classmethod
    def load(cls, stem: Path) -> Self:
        with storage.opened(stem) as (description, arrays), torch.random.fork_rng(devices=[]):
            network = cls(**description)
            network._assign(arrays)
        return network.eval()

    def _arrays(self) -> storage.Arrays:
        return {name: tensor.numpy() for name, tensor in self.state_dict().items()}

    def _assign(self, arrays: storage.Arrays) -> None:
        self.load_state_dict({name: torch.from_numpy(array) for name, array in arrays.items()})
