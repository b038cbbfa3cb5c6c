import h5py
import numpy as np
import onnx
from onnx.reference import ReferenceEvaluator

import kaname
from base import CASE, InScratch


class Ensembles(InScratch):
    def test_members_of_a_list_equal_their_runs(self):
        rows = [{"name": "a, first", "scale": 0.5}, {"name": "b", "azimuth": np.float64(30)}]
        both = kaname.ensemble(
            self.tables(), "both", members=rows, set={"time.duration": 0.2}, progress=False
        )
        alone = self.shake("alone", set={"motion.azimuth": 30}).table("measures")
        np.testing.assert_allclose(
            both.members["pgv"][both.members["member"] == "b"], alone["pgv"][1:], rtol=1e-9
        )
        self.assertEqual(list(both.table("status")["member"]), ["a, first", "b"])
        with self.assertRaisesRegex(kaname.InputError, "some of name"):
            kaname.ensemble(CASE, "typo", members=[{"name": "a", "scael": 2}])

    def test_the_graph_of_a_predictor_gives_what_it_predicts(self):
        runs = kaname.ensemble(CASE, "runs", draw=6, set={"time.duration": 0.6}, ranks=2, progress=False)
        figures = kaname.learn(runs, "model.h5", grid=(1, 1, 2))
        self.assertEqual(figures["earthquakes"], 6)
        with h5py.File("model.h5", "r+") as file:  # Whichever has won, every term is to count.
            for part in figures["parts"]:
                file[part].attrs["network_share"] = 0.5
                file[part]["terms"][...] += np.random.default_rng(1).normal(
                    0, 0.01, file[part]["terms"].shape
                )
        predicted = kaname.predict("model.h5", "runs/drawn.csv", "predicted")
        self.assertTrue(predicted.members["in_range"].all())
        kaname.predictor_to_onnx("model.h5", "model.onnx")
        onnx.checker.check_model("model.onnx", full_check=True)
        with h5py.File("predicted/features.h5") as file:
            given = {name: file[name][()].astype(np.float32) for name in file}
        receivers = np.exp(ReferenceEvaluator("model.onnx").run(["receivers"], given)[0])
        np.testing.assert_allclose(receivers[:, 1], predicted.members["pgv"], rtol=1e-4)
        surface = np.exp(ReferenceEvaluator("model.onnx").run(["surface"], given)[0])
        np.testing.assert_allclose(surface[:, 0::3].T, predicted.maps["members/pga"], rtol=1e-4)
        with self.assertRaisesRegex(kaname.InputError, "another kind"):
            kaname.predictor_to_onnx("runs/mesh.h5", "mesh.onnx")
