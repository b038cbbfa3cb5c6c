"""The solver's networks, and their way to and from ONNX."""

import itertools
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kaname.arguments import PathLike
from kaname.errors import InputError, import_extra
from kaname.lib import native

MAX_HIDDEN_LAYERS = 8
MAX_WIDTH = 512


@dataclass(frozen=True)
class Network:
    """A perceptron whose hidden units apply x / (1 + |x|)."""

    inputs: list[str]
    """Their names; none for a network from elsewhere."""
    layers: list[NDArray[np.float32]]
    """Each has a row for each of its units: the weights, and then the bias."""

    def __call__(self, rows: ArrayLike) -> NDArray[np.float64]:
        """The outputs for each row of inputs."""
        values = np.asarray(rows, dtype=np.float64)
        for k, layer in enumerate(self.layers):
            values = (values / (1 + abs(values)) if k > 0 else values) @ layer[:, :-1].T + layer[:, -1]
        return values


def load(path: PathLike | None = None) -> dict[str, Network]:
    """The networks "region", "zone", "rows" and "degree" of a file, or else the built-in ones."""
    networks = {}
    for name, (inputs, hidden, parameters) in native.read_networks(os.fsencode(path or "")).items():
        shapes = [(units, before + 1) for before, units in itertools.pairwise([len(inputs), *hidden, 1])]
        parts = np.split(np.array(parameters, np.float32), np.cumsum([a * b for a, b in shapes])[:-1])
        networks[name] = Network(
            inputs, [part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)]
        )
    return networks


def save(networks: Mapping[str, Network], path: PathLike, *, overwrite: bool = False) -> None:
    """Writes a file for `solver.network`, with the built-in networks for those that are left out."""
    check_new(path, overwrite)
    parts = native.read_networks(b"")
    for name, network in networks.items():
        if name not in parts:
            raise InputError(f"there is no network {name!r}. The names are {', '.join(parts)}.")
        inputs = parts[name][0]
        widths = [len(inputs), *(len(layer) for layer in network.layers)]
        fits = [layer.shape[1] - 1 for layer in network.layers] == widths[:-1] and widths[-1] == 1
        if not fits or network.inputs not in ([], inputs):
            raise InputError(
                f"the network {name!r} must have one output, and the inputs {', '.join(inputs)}."
            )
        parameters = np.concatenate([layer.ravel() for layer in network.layers])
        if (
            len(widths) - 2 > MAX_HIDDEN_LAYERS
            or max(widths) > MAX_WIDTH
            or not np.isfinite(parameters).all()
        ):
            raise InputError(
                f"the network {name!r} must have finite weights, in up to {MAX_HIDDEN_LAYERS} hidden layers "
                f"of up to {MAX_WIDTH} units."
            )
        parts[name] = (inputs, widths[1:-1], parameters.tolist())
    native.write_networks(os.fsencode(path), parts)


def to_onnx(network: Network, path: PathLike, *, overwrite: bool = False) -> None:
    """Writes a graph of Gemm and Softsign, from "features" to "output", with a row for each sample."""
    onnx = import_extra("onnx", "onnx")
    check_new(path, overwrite)
    constants: list[Any] = []
    nodes, last = [], "features"
    for k, layer in enumerate(network.layers):
        if k > 0:
            nodes.append(onnx.helper.make_node("Softsign", [last], [last := f"hidden_{k}"]))
        names = [f"weights_{k}", f"biases_{k}"]
        constants += map(onnx.numpy_helper.from_array, (layer[:, :-1], layer[:, -1]), names)
        made = "output" if k + 1 == len(network.layers) else f"sums_{k}"
        nodes.append(onnx.helper.make_node("Gemm", [last, *names], [last := made], transB=1))
    ends = [
        [onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, ["rows", width])]
        for name, width in (("features", network.layers[0].shape[1] - 1), ("output", len(network.layers[-1])))
    ]
    graph = onnx.helper.make_graph(nodes, "kaname", *ends, constants)
    opsets = [onnx.helper.make_opsetid("", 13)]
    model = onnx.helper.make_model(graph, producer_name="kaname", opset_imports=opsets, ir_version=7)
    onnx.helper.set_model_props(model, {"inputs": "\n".join(network.inputs)})
    Path(path).write_bytes(model.SerializeToString())


def from_onnx(path: PathLike) -> Network:
    """Reads dense layers with softsign between them, in whichever operators the exporter has spelt that."""
    onnx = import_extra("onnx", "onnx")
    evaluator = import_extra("onnx.reference", "onnx").ReferenceEvaluator
    try:
        model = onnx.load(os.fspath(path), format="protobuf")
        onnx.checker.check_model(model)
        names = {entry.key: entry.value for entry in model.metadata_props}.get("inputs", "").splitlines()
        constants = {one.name: onnx.numpy_helper.to_array(one) for one in model.graph.initializer}
        network = Network(names, _dense_layers(onnx, model.graph.node, constants))
        (given,) = (one for one in model.graph.input if one.name not in constants)
        kind = onnx.helper.tensor_dtype_to_np_dtype(given.type.tensor_type.elem_type)
        rows = np.random.default_rng(1).normal(size=(64, network.layers[0].shape[1] - 1)).astype(kind)
        (theirs,) = evaluator(model).run(None, {given.name: rows})
        ours = network(rows)
        is_alike = abs(ours - theirs.reshape(ours.shape)).max() <= 1e-4 * abs(ours).max()
    except Exception as error:  # The parser, the checker and the evaluator have no common one.
        raise InputError(f"{path}: is no ONNX model of dense layers: {error}") from None
    if not is_alike:
        raise InputError(
            f"{path}: is not just dense layers with softsign between them. Use that activation, and fold any "
            "scaling into the weights."
        )
    return network


def _dense_layers(onnx: Any, nodes: Sequence[Any], constants: Mapping[str, Any]) -> list[NDArray[np.float32]]:
    layers: list[NDArray[np.float32]] = []
    product = None
    for node in nodes:
        given = [constants[name] for name in node.input if name in constants]
        if node.op_type in ("Gemm", "MatMul"):
            options = {one.name: onnx.helper.get_attribute_value(one) for one in node.attribute}
            weights = options.get("alpha", 1) * (given[0] if options.get("transB") else given[0].T)
            layers.append(np.pad(weights, ((0, 0), (0, 1))).astype(np.float32))
            if len(given) > 1:
                layers[-1][:, -1] = options.get("beta", 1) * given[1].ravel()
            product = node.output[0]
        elif node.op_type == "Add" and product in node.input and given:
            layers[-1][:, -1] += given[0].ravel()
    return layers


def check_new(path: PathLike, overwrite: bool) -> None:
    if Path(path).exists() and not overwrite:
        raise InputError(f"{path}: already exists. Choose another name, or give overwrite=True.")
