"""Writing an ONNX graph whose weights go straight to disk, one tensor at a time."""

import itertools
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

Array = NDArray[Any]
FLOAT, INT64 = TensorProto.FLOAT, TensorProto.INT64
_RUNTIME_DOMAIN = "com.microsoft"
_RUNTIME_OPERATORS = {
    "DynamicQuantizeMatMul",
    "FusedMatMul",
    "MatMulIntegerToFloat",
    "MultiHeadAttention",
    "QuickGelu",
}
_PAGE = 4096
# The swish is never below -0.2785, so few of a byte's levels need to be negative.
_SWISH_ZERO = 32
_SWISH_STEP = 0.2785 / _SWISH_ZERO


def quantise(weight: Array) -> tuple[Array, Array]:
    """An [outputs, inputs] matrix as int8 [inputs, outputs], and a scale for each output.

    x86 without VNNI multiplies two neighbouring weights by bytes up to 255 and adds them in 16
    bits. No pair sums past 128 here, so that never saturates, and one file suits every processor.
    """
    pairs = np.abs(weight[:, ::2] + weight[:, 1::2]).max(axis=1)
    scale = np.maximum(np.maximum(np.abs(weight).max(axis=1), pairs), 1e-12) / 127
    return np.rint(weight / scale[:, None]).astype(np.int8).T, scale.astype(np.float32)


class Graph:
    """Values are named by strings. An array or a list of integers may stand in for one."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._weights = path.with_suffix(".weights")
        self._weights.write_bytes(b"")
        self._names = (f"v{number}" for number in itertools.count())
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []

    def input(self, name: str, kind: int, shape: list[int | str]) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def constant(self, value: Any) -> str:
        array = np.asarray(value)
        array = array.astype(np.float32) if array.dtype == np.float64 else array
        name = next(self._names)
        if array.nbytes < _PAGE:
            self._constants.append(numpy_helper.from_array(array, name))
            return name
        kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        tensor = TensorProto(
            name=name, dims=array.shape, data_type=kind, data_location=TensorProto.EXTERNAL
        )
        with self._weights.open("ab") as file:
            place = {"location": self._weights.name, "offset": file.tell(), "length": array.nbytes}
            file.write(array.tobytes() + bytes(-array.nbytes % _PAGE))
        for key, entry in place.items():
            tensor.external_data.add(key=key, value=str(entry))
        self._constants.append(tensor)
        return name

    def several(self, count: int, operator: str, *inputs: Any, **attributes: Any) -> list[str]:
        """Add an operator with `count` outputs."""
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        outputs = [next(self._names) for _ in range(count)]
        domain = _RUNTIME_DOMAIN if operator in _RUNTIME_OPERATORS else ""
        self._nodes.append(helper.make_node(operator, names, outputs, domain=domain, **attributes))
        return outputs

    def op(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        return self.several(1, operator, *inputs, **attributes)[0]

    def split(self, rows: str, parts: int) -> list[str]:
        return self.several(parts, "Split", rows, axis=-1, num_outputs=parts)

    def linear(self, rows: str, weight: Array, bias: Array) -> str:
        """rows @ weight.T + bias, in int8."""
        return self.op("DynamicQuantizeMatMul", rows, *quantise(weight), "", bias)

    def swish_linear(self, rows: str, weight: Array, bias: Array) -> str:
        """`linear` after the swish, whose rare peaks call for a scale for each row."""
        rows = self.op("QuickGelu", rows, alpha=1.0)
        peaks = self.op("ReduceMax", rows, [-1])
        steps = self.op("Max", self.op("Mul", peaks, 1 / (255 - _SWISH_ZERO)), _SWISH_STEP)
        zero = np.uint8(_SWISH_ZERO)
        flat = self.op("Reshape", steps, [-1])
        zeros = self.op("Expand", zero, self.op("Shape", flat))
        levels = self.op("QuantizeLinear", rows, flat, zeros, axis=-2)
        integers, scale = quantise(weight)
        rows = self.op("MatMulIntegerToFloat", levels, integers, 1.0, scale, zero)
        rows = self.op("Mul", rows, steps)
        return self.op("Add", rows, bias) if bias.any() else rows

    def save(self, *results: str) -> None:
        outputs = [helper.make_tensor_value_info(result, FLOAT, None) for result in results]
        graph = helper.make_graph(self._nodes, "parakeet", self._inputs, outputs, self._constants)
        opsets = [helper.make_opsetid("", 18), helper.make_opsetid(_RUNTIME_DOMAIN, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=9)
        self._path.write_bytes(model.SerializeToString())
