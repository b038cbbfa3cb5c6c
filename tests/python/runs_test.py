import contextlib
import io
import os
import re
import shutil
import signal
import sys
import unittest.mock
import warnings
from pathlib import Path

import numpy as np

import kaname
from base import CASE, SHORT, InScratch
from support import PROGRAM, SOURCE, STAND_INS


class Runs(InScratch):
    def test_a_file_and_a_dict_give_the_commands_numbers(self):
        self.call(PROGRAM, "run", CASE, "--out", "command", "--set", "time.duration=0.2")
        written = np.genfromtxt("command/receivers/surface.csv", delimiter=",", names=True)
        for result in (self.shake("file"), self.shake("dict", self.tables())):
            for name in written.dtype.names:
                np.testing.assert_array_equal(result.receivers["surface"][name], written[name])
        on_two = self.shake("two", self.tables(), ranks=2)
        self.assertEqual(on_two.summary["ranks"], 2)
        peak = abs(written["vx"]).max()
        np.testing.assert_allclose(on_two.receivers["surface"]["vx"], written["vx"], atol=2e-3 * peak)

    def test_a_dicts_paths_are_from_the_working_directory_and_texts_stay_texts(self):
        shutil.copy(STAND_INS / "record.AT2", "a record.AT2")
        name = '=1+2 "地表" $(x)'
        tables = self.tables() | {"motion": {"kind": "outcrop", "x": Path("a record.AT2")}}
        tables["receiver"] = [{"name": name, "at": np.array([1, 1], np.int32)}]
        result = self.shake("-out", tables, set={"title": "true", "time.duration": np.float32(0.0625)})
        self.assertEqual(result.summary["title"], "true")
        self.assertEqual(list(result.receivers), [name])
        self.assertIn(name, result.table("measures")["name"])

    def test_faults_raise_their_kinds(self):
        for ranks in (None, 2):
            with self.assertRaisesRegex(kaname.InputError, r"time.step = -1 must be a number .* s\.$"):
                self.shake("out", set={"time.step": -1}, ranks=ranks)
        with self.assertRaisesRegex(kaname.InputError, "motion.scale is None"):
            self.shake("out", set={"motion.scale": None})
        with self.assertRaisesRegex(kaname.OutputError, "openmpi-bin"):
            self.shake("out", ranks=2, launcher=["no-such-launcher"])
        with self.assertRaisesRegex(kaname.SolutionError, "no convergence"):
            self.shake("out", set={"solver.preset": "pcge", "solver.max_iterations": 1})
        self.assertEqual(kaname.open("out").summary["status"], "failed")
        with self.assertRaisesRegex(kaname.InputError, "holds earlier results"):
            self.shake("out")

    def test_a_result_refuses_the_files_of_a_later_run(self):
        first = self.shake("out")
        self.shake("out", set={"motion.scale": 2}, overwrite=True)
        with self.assertRaisesRegex(kaname.InputError, "another run"):
            first.receivers["surface"]

    def test_warnings_and_progress_reach_a_notebook(self):
        shown = io.StringIO()
        with (
            unittest.mock.patch.dict(sys.modules, ipykernel=object()),
            contextlib.redirect_stdout(shown),
            warnings.catch_warnings(action="always", record=True) as caught,
        ):
            kaname.run(CASE, set=SHORT | {"output.fields": ["velocity"]})
        self.assertRegex(shown.getvalue(), r"\rstep 1/[^\n]*\rstep [^\n]*100 %[^\n]*\nFinished")
        self.assertTrue(any("no effect" in str(one.message) and one.filename == __file__ for one in caught))

    def test_ctrl_c_stops_at_a_checkpoint_from_which_the_run_goes_on(self):
        from mpi4py import MPI

        def interrupt(line):
            if line.startswith("step 1/"):
                os.kill(os.getpid(), signal.SIGINT)

        for out, where in {"alone": {}, "two": {"ranks": 2}, "here": {"comm": MPI.COMM_SELF}}.items():
            with self.assertRaises(KeyboardInterrupt):
                kaname.run(CASE, out, set={"time.duration": 5000}, progress=interrupt, **where)
            stopped = kaname.open(out).summary
            self.assertEqual(stopped["status"], "stopped")
            end = {"time.duration": (stopped["steps"] + 2) * stopped["case"]["time"]["step"]}
            self.assertEqual(self.shake(out, set=end, resume=True).summary["resumed_from"], stopped["steps"])

    def test_fields_are_arrays_and_0_1s_results_open(self):
        result = self.shake("out", set={"output.fields_every": 0.1})
        np.testing.assert_allclose(result.fields.times(), [0, 0.1, 0.2])
        self.assertEqual(result.fields["snapshots/2/velocity"].shape, (result.summary["dofs"] // 3, 3))
        self.assertEqual(set(result.fields["material_names"]), set(self.tables()["material"]))
        self.assertIn("surface/pgv", list(result.fields))
        old = kaname.open(SOURCE / "tests/stored/0.1/column-finished")
        self.assertEqual(len(old.receivers["top"]["time"]), old.summary["steps"] + 1)
        self.assertEqual(len(old.fields["elements"]), old.summary["elements"])


class Package(InScratch):
    def test_the_command_and_the_package_run_a_city_on_two_ranks(self):
        self.assertIn(kaname.__version__, self.call(sys.executable, "-m", "kaname", "--version"))
        block = {"type": "Polygon", "coordinates": [[[2, 2], [6, 2], [6, 6], [2, 6], [2, 2]]]}
        feature = {"type": "Feature", "properties": {"height": 6}, "geometry": block}
        Path("map.geojson").write_text(
            str({"type": "FeatureCollection", "features": [feature]}).replace("'", '"')
        )
        city = {
            "ground.size": [24, 24],
            "buildings.file": "map.geojson",
            "buildings.epsg": 6677,
            "mesh.size": 8,
        }
        result = self.shake("city", set=city, ranks=2)
        self.assertGreater(result.table("buildings")["drift_ratio"][0], 0)
        with kaname.Simulation(CASE, set=city) as simulation:
            self.assertEqual(simulation.dofs, result.summary["dofs"])
        self.assertIs(signal.getsignal(signal.SIGINT), signal.default_int_handler)
        drawn = kaname.plot.map(result, "pgv").collections[0].get_array()
        np.testing.assert_array_equal(drawn, result.fields["surface/pgv"])

    def test_a_missing_library_is_named_by_its_package(self):
        shutil.copytree(Path(kaname.__file__).parent, "kaname", ignore=shutil.ignore_patterns("bin", "cases"))
        (extension,) = Path("kaname/lib").glob("native*.so")
        extension.write_bytes(extension.read_bytes().replace(b"libmetis.so.5", b"libmetis.so.0"))
        printed = self.script("try:\n  import kaname\nexcept ImportError as error:\n  print(error)")
        self.assertIn("apt install libmetis-dev", printed)

    def test_the_manuals_blocks_run_and_its_sweep_is_the_example(self):
        blocks = re.findall(r"^```python\n(.*?)^```", (SOURCE / "docs/python.md").read_text(), re.M | re.S)
        example = (SOURCE / "examples/python/sweep.py").read_text()
        self.assertIn(example[example.index("figure, ") :], blocks[1])
        names = {}
        with contextlib.redirect_stdout(io.StringIO()):
            exec("\n".join(blocks), names)
        self.assertEqual(names["peaks"], sorted(names["peaks"], reverse=True), "stiffer clay strains less")
        self.assertEqual(len(names["left"].lines), 5)
        self.assertTrue(Path("sweep.png").exists())
        line = kaname.plot.histories(names["result"], "surface", quantity="velocity").lines[0]
        np.testing.assert_array_equal(line.get_ydata(), names["result"].receivers["surface"]["vx"])

    def test_the_citation_has_this_version(self):
        self.assertIn(f"\nversion: {kaname.__version__}\n", (SOURCE / "CITATION.cff").read_text())
