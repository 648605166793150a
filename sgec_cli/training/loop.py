"""The training loop of both text models: batches, checkpoints and averaging."""

import math
import random
import sys
import time
import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Protocol, TypeVar

import torch
from tqdm import tqdm

from sgec_cli.errors import SgecError
from sgec_cli.training.adapters import has_bfloat16
from sgec_cli.training.options import TrainingOptions

CHECKPOINT_FILE = "checkpoint.pt"
# Widths are rounded up to this, so that few shapes occur and the kernels made for them are reused.
WIDTH_STEP = 4
_EVALUATIONS = 12
_CHECKPOINT_SECONDS = 300
_WARM_UP = 0.06


class Example(Protocol):
    @property
    def lengths(self) -> tuple[int, ...]:
        """The number of tokens in each of its sequences."""


E = TypeVar("E", bound=Example)


def fit(
    model: Any,
    loss: Callable[[list[E]], Any],
    examples: Sequence[E],
    dev: Sequence[E],
    options: TrainingOptions,
) -> None:
    """Train in place, resuming if the output folder holds this same run's checkpoint.

    The result is the average of the best checkpoints by loss on `dev`, or else of the last ones.
    """
    if not examples:
        raise SgecError("there is nothing to train on")
    batches = _schedule(examples, options)
    weights = {name: p for name, p in model.named_parameters() if p.requires_grad}
    optimizer = torch.optim.AdamW(weights.values(), betas=(0.9, 0.98), fused=True)
    device = next(model.parameters()).device
    precision = torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16(device))
    run = _Run(options, batches, weights, optimizer)
    dev_batches = _batches(dev, 4 * options.batch_tokens, random.Random(0))
    evaluate_at = {math.ceil(len(batches) * (n + 1) / _EVALUATIONS) for n in range(_EVALUATIONS)}
    model.train()
    progress = tqdm(batches[run.step :], initial=run.step, total=len(batches), disable=None)
    for batch in progress:
        torch.manual_seed(options.seed + run.step)  # the same dropout after a resume
        run.step += 1
        optimizer.param_groups[0]["lr"] = options.learning_rate * _rate(run.step, len(batches))
        with precision:
            value = loss(batch)
        value.backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        if run.step in evaluate_at:
            line = f"step {run.step} of {len(batches)}: loss {value.item():.4f}"
            if not math.isfinite(value.item()):
                raise SgecError(f"training diverged at {line}; lower --learning-rate")
            badness = -float(run.step)
            if dev:
                with precision:
                    badness = _mean_loss(model, loss, dev_batches)
                line += f", dev loss {badness:.4f}"
            progress.write(line, file=sys.stderr)
            if dev or run.step in sorted(evaluate_at)[-options.average :]:
                run.consider(badness)
        run.save(now=run.step in evaluate_at and device.type == "cpu")
    run.finish()


class _Run:
    """What must survive an interruption."""

    def __init__(
        self, options: TrainingOptions, batches: list[Any], weights: dict[str, Any], optimizer: Any
    ) -> None:
        self.step = 0
        self._best: list[tuple[float, dict[str, Any]]] = []
        self._keep, self._weights, self._optimizer = options.average, weights, optimizer
        self._path = options.output / CHECKPOINT_FILE
        settings = replace(options, device="", output=options.output.resolve())
        self._identity = zlib.crc32(repr((settings, len(batches), batches[0])).encode())
        self._saved_at = time.monotonic()
        if self._path.exists():
            self._resume()

    def consider(self, badness: float) -> None:
        self._best.append((badness, self._snapshot()))
        self._best = sorted(self._best, key=lambda entry: entry[0])[: self._keep]

    def save(self, now: bool) -> None:
        if not now and time.monotonic() - self._saved_at < _CHECKPOINT_SECONDS:
            return
        state = {"identity": self._identity, "step": self.step, "best": self._best}
        state |= {"weights": self._snapshot(), "optimizer": self._optimizer.state_dict()}
        partial = self._path.with_suffix(".partial")
        torch.save(state, partial)
        partial.replace(self._path)
        self._saved_at = time.monotonic()

    def finish(self) -> None:
        best = [snapshot for _, snapshot in self._best]
        self._load({name: sum(s[name] for s in best) / len(best) for name in self._weights})

    def _resume(self) -> None:
        state = torch.load(self._path, map_location="cpu", weights_only=True)
        if state["identity"] != self._identity:
            raise SgecError(
                f"{self._path} belongs to a run with other data or options; "
                "repeat that run's command, or choose another --output"
            )
        self.step, self._best = state["step"], state["best"]
        self._load(state["weights"])
        self._optimizer.load_state_dict(state["optimizer"])
        print(f"resuming after step {self.step}", file=sys.stderr)

    def _snapshot(self) -> dict[str, Any]:
        return {name: p.detach().to("cpu", copy=True) for name, p in self._weights.items()}

    def _load(self, snapshot: dict[str, Any]) -> None:
        for name, parameter in self._weights.items():
            parameter.data.copy_(snapshot[name])


def _schedule(examples: Sequence[E], options: TrainingOptions) -> list[list[E]]:
    rng = random.Random(options.seed)
    epochs = math.ceil(options.epochs)
    batches = [b for _ in range(epochs) for b in _batches(examples, options.batch_tokens, rng)]
    return batches[: math.ceil(len(batches) * options.epochs / epochs)]


def _batches(examples: Sequence[E], tokens: int, rng: random.Random) -> list[list[E]]:
    """Shuffled batches of like lengths, so that little of the work is padding."""
    buckets: dict[tuple[int, ...], list[E]] = {}
    for example in rng.sample(examples, len(examples)):
        shape = tuple(-(-length // WIDTH_STEP) * WIDTH_STEP for length in example.lengths)
        buckets.setdefault(shape, []).append(example)
    batches: list[list[E]] = []
    widths: tuple[int, ...] = ()
    for shape in sorted(buckets):
        for example in buckets[shape]:
            widths = tuple(map(max, widths or shape, shape))
            if not batches or (len(batches[-1]) + 1) * sum(widths) > tokens:
                batches.append([])
                widths = shape
            batches[-1].append(example)
    rng.shuffle(batches)
    return batches


def _rate(step: int, total: int) -> float:
    """A linear warm-up, then a linear decay."""
    return min(step / math.ceil(total * _WARM_UP), (total - step + 1) / (total * (1 - _WARM_UP)), 1)


@torch.no_grad()
def _mean_loss(model: Any, loss: Callable[[list[E]], Any], batches: list[list[E]]) -> float:
    model.eval()
    mean = float(sum(loss(batch) for batch in batches)) / len(batches)
    model.train()
    return mean
