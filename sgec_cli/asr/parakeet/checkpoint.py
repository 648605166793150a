"""Reading a model's tensors one at a time, so that converting it takes little memory."""

from pathlib import Path

import ml_dtypes  # noqa: F401  (teaches numpy bfloat16)
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from sgec_cli.errors import SgecError

Tensor = NDArray[np.float32]


class Checkpoint:
    def __init__(self, folder: Path) -> None:
        self._files: dict[str, Path] = {}
        for path in sorted(folder.glob("*.safetensors")):
            with safe_open(path, "numpy") as file:
                self._files |= dict.fromkeys(file.keys(), path)
        if not self._files:
            raise SgecError(f"{folder} has no .safetensors file. Check --model.")

    def __getitem__(self, name: str) -> Tensor:
        # Opened anew each time: the pages of an open file count as this process's memory.
        with safe_open(self._files[name], "numpy") as file:
            return np.asarray(file.get_tensor(name), np.float32)

    def affine(self, module: str) -> tuple[Tensor, Tensor]:
        """A layer's weight, with one row per output, and its bias (zeros if it has none)."""
        weight = self[f"{module}.weight"]
        has_bias = f"{module}.bias" in self._files
        bias = self[f"{module}.bias"] if has_bias else np.zeros(len(weight), np.float32)
        return weight.reshape(len(weight), -1), bias
