"""A multi-class linear classifier over named features, stored as plain arrays."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def feature_keys(features: Iterable[str]) -> list[int]:
    return [zlib.crc32(feature.encode(errors="replace")) for feature in features]


@dataclass(frozen=True)
class Classifier:
    keys: Array  # the sorted 32-bit hashes of the features that have weights
    weights: Array  # per key and class, an 8-bit multiple of `scale`
    scale: Array
    bias: Array
    lm_weight: Array  # how much the language model's log probability adds to a class's score

    @classmethod
    def load(cls, path: Path) -> "Classifier":
        with np.load(path) as arrays:
            return cls(**arrays)

    def save(self, path: Path) -> None:
        np.savez_compressed(path, **vars(self))

    def scores(self, examples: list[list[str]], lm_scores: Array | list[list[float]]) -> Array:
        """Per example and class, a log probability up to a constant. No example is featureless."""
        keys = np.array(feature_keys(chain.from_iterable(examples)), np.uint32)
        rows = np.searchsorted(self.keys, keys) % len(self.keys)
        weights = self.weights[rows] * (self.keys[rows] == keys)[:, None]
        starts = np.cumsum([0, *map(len, examples[:-1])])
        sums = np.add.reduceat(weights, starts, dtype=np.int32)
        scores: Array = sums * self.scale + self.bias + self.lm_weight * np.asarray(lm_scores)
        return scores
