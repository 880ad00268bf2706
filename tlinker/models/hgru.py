"""The HGRU of Tan et al. (2021) and its variants. In flat space the same code is the Euclidean twin.

A Möbius matrix product is exp(W log(x)). Inputs arrive as tangent vectors, so for them it is exp(W x).
"""

import math
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from tlinker.models.geometry import Ball, Flat
from tlinker.models.options import ClassifierOptions

_KNOWLEDGE_SIZE = 32


def _matrix(outputs: int, inputs: int, spread: float) -> nn.Parameter:
    return nn.Parameter(torch.randn(outputs, inputs) * spread)


def _input_matrix(blocks: int, size: int, inputs: int, input_norm: float) -> nn.Parameter:
    """Each block starts by taking an input about halfway to the rim, where Möbius addition still heeds both sides."""
    return _matrix(blocks * size, inputs, 0.5 / input_norm / math.sqrt(size))


class FeedForward(nn.Module):
    def __init__(self, space: Flat, inputs: int, size: int, input_norm: float) -> None:
        super().__init__()
        self._space = space
        self.weights = _input_matrix(1, size, inputs, input_norm)
        self.bias = space.points(torch.zeros(size))

    def forward(self, tangents: Tensor, starts: Tensor, ends: Tensor) -> Tensor:
        moved = functional.linear(tangents[ends.to(tangents.device)], self.weights)
        return self._space.add(self._space.exp(moved.double()), self.bias.double())


class Gru(nn.Module):
    def __init__(self, space: Flat, inputs: int, size: int, input_norm: float) -> None:
        super().__init__()
        self._space, self._size = space, size
        # Each holds the update gate's part, the reset gate's and the candidate's.
        self.input_weights = _input_matrix(3, size, inputs, input_norm)
        self.state_weights = _matrix(3 * size, size, 0.5 / math.sqrt(size))
        self.biases = space.points(torch.zeros(3, size))

    def forward(self, tangents: Tensor, starts: Tensor, ends: Tensor) -> Tensor:
        """For each start and end, the state after reading the rows from one to the other, both included.

        Those with the same start share a run. All runs advance together, and each stops when it is no longer needed.
        """
        space, device = self._space, tangents.device
        rows, running, picks = _time_major(starts, ends)
        moved = functional.linear(tangents[rows.to(device)], self.input_weights)
        inputs = space.exp(moved.double().unflatten(1, (3, self._size)))
        gate_weights, candidate_weights = self.state_weights.double().split(2 * self._size)
        gate_biases, candidate_bias = self.biases[:2].double(), self.biases[2].double()
        state = inputs.new_zeros(max(running, default=0), self._size)
        states = [state[:0]]
        for gate_inputs, candidate_input in zip(inputs[:, :2].split(running), inputs[:, 2].split(running), strict=True):
            state = state[: len(candidate_input)]
            tangent = space.log(state)
            gates = space.exp(functional.linear(tangent, gate_weights).unflatten(1, (2, self._size)))
            update, reset = space.log(space.add(space.add(gates, gate_inputs), gate_biases)).sigmoid().unbind(1)
            candidate = space.exp(functional.linear(reset * tangent, candidate_weights))
            candidate = space.add(space.add(candidate, candidate_input), candidate_bias)
            state = space.add(state, space.exp(update * space.log(space.add(-state, candidate))))
            states.append(state)
        return torch.cat(states)[picks.to(device)]


def _time_major(starts: Tensor, ends: Tensor) -> tuple[Tensor, list[int], Tensor]:
    """The rows of all runs step by step, longest run first; the number of runs at each step; where each end lies."""
    run_starts, runs = starts.unique(return_inverse=True)
    lengths = torch.zeros_like(run_starts).scatter_reduce(0, runs, ends - starts + 1, "amax")
    order = lengths.argsort(descending=True, stable=True)
    steps = torch.arange(max(lengths.tolist(), default=0))[:, None]
    going = steps < lengths[order]
    running = going.sum(1)
    picks = (running.cumsum(0) - running)[ends - starts] + order.argsort()[runs]
    return (run_starts[order] + steps)[going], running.tolist(), picks


class PairBatch(NamedTuple):
    """`features` has a row of 0 and 1 for each pair, and `bins` its commonsense bin; the last bin is "unknown"."""

    sources: Tensor
    targets: Tensor
    features: Tensor
    bins: Tensor


class PairClassifier(nn.Module):
    """From the encoder's vectors to the logits of each pair. `inverses` gives each class's inverse class."""

    def __init__(self, options: ClassifierOptions, width: int, features: int, inverses: list[int]) -> None:
        super().__init__()
        self._options, self._inverses = options, inverses
        self._space = space = Ball() if options.geometry == "hyperbolic" else Flat()
        self._output_space = space if options.output == "same" else Flat()
        state_size, pair_size = options.state_size, options.pair_size
        reader = Gru if options.network == "gru" else FeedForward
        self.reader = reader(space, width, state_size, options.input_norm)
        self.wordless = space.points(torch.randn(state_size) * 0.3 / math.sqrt(state_size))
        self.end_weights = _matrix(2 * pair_size, state_size, 0.7 / math.sqrt(pair_size))
        self.bias = space.points(torch.zeros(pair_size))
        self.distance_direction = space.points(torch.randn(pair_size) * 0.1 / math.sqrt(pair_size))
        if options.knowledge_bins:
            self.knowledge = space.points(torch.randn(options.knowledge_bins + 1, _KNOWLEDGE_SIZE) * 0.01)
            self.knowledge_weights = _matrix(pair_size, _KNOWLEDGE_SIZE, 1 / math.sqrt(pair_size))
        self.feature_weights = _matrix((1 + options.both_directions) * pair_size, features, 0.0)
        self.offsets = self._output_space.points(torch.zeros(len(inverses), pair_size))
        self.normals = _matrix(len(inverses), pair_size, 0.2)

    def forward(self, tangents: Tensor, starts: Tensor, ends: Tensor, pairs: PairBatch) -> Tensor:
        """`starts` and `ends` give each mention's window and last piece as rows of `tangents`; -1 if it has none."""
        options, space = self._options, self._space
        worded = ends >= 0
        starts, ends = starts[worded], ends[worded]
        if options.reach:
            starts = torch.maximum(starts, ends - options.reach + 1)
        states = [self.wordless.double()[None]]
        if len(ends):
            states.append(self.reader(functional.dropout(tangents, options.dropout, self.training), starts, ends))
        rows = worded.cumsum(0) * worded
        first, second = (rows[numbers].to(tangents.device) for numbers in (pairs.sources, pairs.targets))
        bins = pairs.bins
        # Scaled so that a step of the optimiser moves a pair about as far through its features as through its words.
        features = functional.linear(pairs.features.to(tangents), self.feature_weights).double() * 0.1
        if options.both_directions:
            first, second = torch.cat([first, second]), torch.cat([second, first])
            bins = torch.cat([bins, (options.knowledge_bins - 1 - bins) % (options.knowledge_bins + 1)])
            features = torch.cat(features.chunk(2, dim=1))
        joined = self._joined(torch.cat(states), first, second, bins.to(tangents.device))
        if self.feature_weights.numel():
            joined = space.add(joined, space.exp(features))
        hidden = functional.dropout(space.log(joined).relu(), options.dropout, self.training)
        logits = self._output_space.logits(self._output_space.exp(hidden), self.offsets.double(), self.normals.double())
        if options.both_directions:
            forwards, backwards = logits.chunk(2)
            return forwards + backwards[:, self._inverses]
        return logits

    def _joined(self, states: Tensor, first: Tensor, second: Tensor, bins: Tensor) -> Tensor:
        space = self._space
        as_ends = space.exp(functional.linear(space.log(states), self.end_weights.double()).unflatten(1, (2, -1)))
        joined = space.add(space.add(as_ends[first, 0], as_ends[second, 1]), self.bias.double())
        if self._options.distance:
            distance = space.distance(states[first], states[second])
            joined = space.add(joined, space.exp(distance * space.log(self.distance_direction.double())))
        if self._options.knowledge_bins:
            known = functional.linear(space.log(self.knowledge.double()), self.knowledge_weights.double())
            joined = space.add(joined, space.exp(known)[bins])
        return joined
