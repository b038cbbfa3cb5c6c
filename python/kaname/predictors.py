"""A predictor of `kaname learn`, as ONNX."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kaname.arguments import PathLike
from kaname.errors import InputError, import_extra
from kaname.networks import check_new

FORMAT_VERSION = 1


class _Graph:
    def __init__(self) -> None:
        self.onnx = import_extra("onnx", "onnx")
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self.inputs: list[Any] = []
        self.outputs: list[Any] = []

    def end(self, ends: list[Any], name: str, width: int) -> str:
        ends.append(self.onnx.helper.make_tensor_value_info(name, self.onnx.TensorProto.FLOAT, [None, width]))
        return name

    def constant(self, values: ArrayLike, kind: type = np.float32) -> str:
        name = f"constant_{len(self.constants)}"
        self.constants.append(self.onnx.numpy_helper.from_array(np.asarray(values, kind), name))
        return name

    def node(self, kind: str, *inputs: str, output: str = "", **attributes: int) -> str:
        output = output or f"value_{len(self.nodes)}"
        self.nodes.append(self.onnx.helper.make_node(kind, inputs, [output], **attributes))
        return output

    def shaped(self, value: str, *shape: int) -> str:
        return self.node("Reshape", value, self.constant(shape, np.int64))


def _add_part(graph: _Graph, name: str, part: Any) -> None:
    node, constant = graph.node, graph.constant
    count, outputs = len(part["scaling"]), len(part["layer_2"])
    features = graph.end(graph.inputs, f"{name}_features", count)
    scaled = node(
        "Div", node("Sub", features, constant(part["scaling"][:, 0])), constant(part["scaling"][:, 1])
    )
    reach = node("Min", node("Abs", scaled), constant(part.attrs["square_reach"]))
    both = node("Concat", scaled, node("Mul", reach, reach), axis=1)
    terms = part["terms"][()].reshape(-1, outputs, 2 * count + 1)
    sums = node(
        "MatMul", graph.shaped(both, -1, len(terms), 1, 2 * count), constant(terms[..., :-1].swapaxes(1, 2))
    )
    polynomial = graph.shaped(node("Add", sums, constant(terms[:, None, :, -1])), -1, outputs)
    network = scaled
    for k in range(3):
        layer = part[f"layer_{k}"][()]
        given = node("Softsign", network) if k > 0 else network
        network = node("Gemm", given, constant(layer[:, :-1]), constant(layer[:, -1]), transB=1)
    column = graph.end(graph.inputs, f"{name}_column", outputs)
    shares = [node("Mul", column, constant(part.attrs["column_share"]))]
    shares.append(node("Mul", network, constant(part.attrs["network_share"])))
    node("Sum", polynomial, *shares, output=graph.end(graph.outputs, name, outputs))


def predictor_to_onnx(model: PathLike, path: PathLike, *, overwrite: bool = False) -> None:
    """Writes a graph from the datasets of a prediction's features.h5 to the logarithms that it predicts."""
    import h5py  # Here, as the command has no use for it.

    graph = _Graph()
    check_new(path, overwrite)
    try:
        with h5py.File(model, "r", locking=False) as file:
            if np.ravel(file.attrs["kind"]).astype(str)[0] != "kaname-predictor":
                raise InputError("it is of another kind")
            if np.max(file.attrs["format_version"]) > FORMAT_VERSION:
                raise InputError("it needs a newer kaname")
            for name in ("receivers", "buildings", "surface"):
                if name in file:
                    _add_part(graph, name, file[name])
    except (OSError, KeyError, ValueError) as error:
        raise InputError(f"{model}: cannot be read as a predictor of kaname learn: {error}.") from None
    if Path(path).exists() and Path(path).samefile(model):
        raise InputError(f"{path}: is the predictor itself. Choose another name.")
    helper = graph.onnx.helper
    whole = helper.make_graph(graph.nodes, "kaname", graph.inputs, graph.outputs, graph.constants)
    opsets = [helper.make_opsetid("", 13)]
    Path(path).write_bytes(
        helper.make_model(
            whole, producer_name="kaname", opset_imports=opsets, ir_version=7
        ).SerializeToString()
    )
