"""The one training loop for torch models."""

import copy
import logging
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from tlinker.errors import TlinkerError
from tlinker.models.threads import one_thread
from tlinker.progress import progress

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Schedule:
    epochs: int
    batch_size: int
    learning_rate: float
    weight_decay: float = 0.0


@contextmanager
def repeatable(seed: int) -> Iterator[None]:
    """Seed torch for the length of the block, and leave the caller's random state as it was."""
    with torch.random.fork_rng(devices=[]), one_thread():
        torch.manual_seed(seed)
        yield


def fit(
    model: nn.Module,
    examples: int,
    loss_of: Callable[[Tensor], Tensor],
    schedule: Schedule,
    dev_score: Callable[[], float] | None = None,
) -> float | None:
    """Train on shuffled batches of example numbers, and leave the model ready to predict.

    With `dev_score`, where higher is better, the best epoch is kept and its score returned; otherwise the last.
    """
    name = type(model).__name__
    parameters = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimizer = torch.optim.AdamW(parameters, schedule.learning_rate, weight_decay=schedule.weight_decay, fused=True)
    best_score, best_weights = None, None
    for epoch in progress(range(1, schedule.epochs + 1), name, "epoch"):
        model.train()
        for batch in torch.split(torch.randperm(examples), schedule.batch_size):
            loss = loss_of(batch)
            if not math.isfinite(loss.item()):
                raise TlinkerError(f"{name}: the loss became {loss.item()} in epoch {epoch}. Lower the learning rate.")
            optimizer.zero_grad()
            torch.autograd.backward(loss)
            optimizer.step()
        if dev_score:
            model.eval()
            with torch.no_grad():
                score = dev_score()
            log.debug("%s, epoch %d: dev score %.4f", name, epoch, score)
            if best_score is None or score > best_score:
                best_score, best_weights = score, copy.deepcopy(model.state_dict())
    if best_weights:
        model.load_state_dict(best_weights)
    model.eval()
    return best_score
