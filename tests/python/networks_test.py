from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper
from onnx.reference import ReferenceEvaluator

import kaname
from base import InScratch
from kaname import networks
from support import PROGRAM


def write_foreign(path, activation):
    """MatMul and Add, as TensorFlow's exporter spells a layer. `activation` leads from "sums" to "hidden"."""
    random = np.random.default_rng(5)
    shapes = {"w": (15, 6), "b": (6,), "v": (6, 1), "c": (1,)}
    values = {name: random.normal(size=shape) for name, shape in shapes.items()} | {"one": np.ones(1)}
    steps = [("MatMul", "x w", "product"), ("Add", "b product", "sums"), *activation]
    steps += [("MatMul", "hidden v", "last"), ("Add", "last c", "y")]
    graph = helper.make_graph(
        [helper.make_node(kind, inputs.split(), [output]) for kind, inputs, output in steps],
        "foreign",
        [helper.make_tensor_value_info("x", onnx.TensorProto.FLOAT, [None, 15])],
        [helper.make_tensor_value_info("y", onnx.TensorProto.FLOAT, [None, 1])],
        [numpy_helper.from_array(value.astype(np.float32), name) for name, value in values.items()],
    )
    onnx.save(helper.make_model(graph), path)
    return values


class Onnx(InScratch):
    def test_the_programs_networks_come_back_bit_for_bit(self):
        self.call(PROGRAM, "train", "--built-in", "built-in.h5")
        loaded, back = networks.load("built-in.h5"), {}
        for name, network in loaded.items():
            networks.to_onnx(network, f"{name}.onnx")
            rows = np.random.default_rng(2).normal(size=(9, len(network.inputs))).astype(np.float32)
            (outputs,) = ReferenceEvaluator(f"{name}.onnx").run(None, {"features": rows})
            np.testing.assert_allclose(outputs, network(rows), atol=1e-5)
            back[name] = networks.from_onnx(f"{name}.onnx")
        networks.save(back, "back.h5")
        for name, network in networks.load("back.h5").items():
            for layer, original in zip(network.layers, loaded[name].layers, strict=True):
                np.testing.assert_array_equal(layer, original)
        with self.assertRaisesRegex(kaname.InputError, "already exists"):
            networks.save(back, "built-in.h5")
        with self.assertRaisesRegex(kaname.InputError, "and the inputs"):
            networks.save({"region": back["zone"]}, "mixed.h5")

    def test_another_exporters_graph_serves_the_solver(self):
        softsign = [("Abs", "sums", "size"), ("Add", "size one", "more"), ("Div", "sums more", "hidden")]
        values = write_foreign("foreign.onnx", softsign)
        network = networks.from_onnx("foreign.onnx")
        np.testing.assert_allclose(network.layers[0], np.vstack([values["w"], values["b"]]).T, rtol=1e-6)
        networks.save({"region": network}, "mine.h5")
        result = self.shake("out", set={"solver.network": "mine.h5", "solver.region": "ann"})
        self.assertEqual(result.summary["status"], "finished")

    def test_other_graphs_and_files_are_refused(self):
        write_foreign("tanh.onnx", [("Tanh", "sums", "hidden")])
        Path("text.onnx").write_text("no model")
        for name, words in (("tanh", "softsign"), ("text", "no ONNX model"), ("absent", "No such file")):
            with self.assertRaisesRegex(kaname.InputError, words):
                networks.from_onnx(f"{name}.onnx")
