"""Whole runs of a build in the GPU's shape, against the default build in the folder above it."""

import csv
import json
import math
import unittest
from pathlib import Path

from support import BUILD, PROGRAM, SOURCE, InFolder

STEPS = 16
DEMO = [
    "mesh.size=10",
    "time.start=1",
    "output.fields_every=0.04",
    "output.checkpoint_every=0.08",
    "section=[{name='wall',at=[40,10.5,-9],axis=[0,0,1],across=[0,1,0],size=[1.5,4]}]",
]


def numbers_in(path: Path) -> list[float]:
    return [float(cell) for row in list(csv.reader(path.read_text().splitlines()))[1:] for cell in row[1:]]


class GpuShape(InFolder):
    def run_demo(self, program: Path, ranks: int, out: str, steps: int, *more: str) -> None:
        keys = [*DEMO, f"time.duration={steps / 100}", *(word for word in more if "=" in word)]
        flags = [word for word in more if "=" not in word]
        sets = [word for key in keys for word in ("--set", key)]
        case = SOURCE / "cases/demo.toml"
        self.call("mpirun", "-n", str(ranks), program, "run", case, "--out", out, *sets, *flags)

    def assert_matches_cpu(self, file: str | Path, tolerance: float) -> None:
        expected = numbers_in(self.folder / "cpu" / file)
        error = math.dist(numbers_in(self.folder / "gpu" / file), expected)
        self.assertLess(error, tolerance * math.hypot(*expected), file)

    def test_gauges_snapshots_and_a_resume_on_other_ranks_match_the_cpu(self) -> None:
        tight = "solver.tolerance=1e-9"
        self.run_demo(BUILD.parent / "bin/kaname", 1, "cpu", STEPS, tight)
        self.run_demo(PROGRAM, 1, "gpu", STEPS // 2, tight)
        self.run_demo(PROGRAM, 2, "gpu", STEPS, tight, "solver.preset=mothra", "--resume")
        cpu, gpu = self.folder / "cpu", self.folder / "gpu"
        self.assertEqual(json.loads((gpu / "summary.json").read_text())["resumed_from"], STEPS // 2)
        for pattern in ("receivers/*.csv", "stresses/*.csv", "sections/*.csv", "racking/*.csv", "energy.csv"):
            files = list(cpu.glob(pattern))
            self.assertTrue(files, pattern)
            for file in files:
                self.assert_matches_cpu(file.relative_to(cpu), 1e-5)
        self.assertEqual((gpu / "fields.xdmf").read_text(), (cpu / "fields.xdmf").read_text())

    def test_sticks_and_their_resume_match_the_cpu(self) -> None:
        cpu = BUILD.parent / "bin/kaname"
        case = SOURCE / "cases/district.toml"
        coarse = ["--set=mesh.size=30", "--set=station=[]", "--set=pile=[]"]
        self.call(cpu, "mesh", case, *coarse, "--out", "town.h5")
        keys = ["mesh.file=town.h5", "buildings.model=stick", "output.foundations=['court']", "time.start=1"]
        keys += ["time.step=0.04", "solver.tolerance=1e-9", "output.checkpoint_every=9"]
        run: list[str | Path] = ["run", case, *coarse, *(f"--set={key}" for key in keys)]
        self.call(cpu, *run, "--set=time.duration=0.32", "--out=cpu")
        self.call(PROGRAM, *run, "--set=time.duration=0.16", "--out=gpu")
        self.call("mpirun", "-n", "2", PROGRAM, *run, "--set=time.duration=0.32", "--out=gpu", "--resume")
        for file in ("storeys.csv", "foundations/court.csv", "receivers/tower.csv", "energy.csv"):
            self.assert_matches_cpu(file, 1e-5)

    def test_gravity_and_sand_and_their_resume_match_the_cpu(self) -> None:
        keys = ["mesh.size=12", "motion.scale=4", "material.loose.relative_density=0.3", "time.start=1.5"]
        keys += ["solver.tolerance=1e-9", "output.checkpoint_every=9"]
        run: list[str | Path] = ["run", SOURCE / "cases/liquefaction.toml", *(f"--set={key}" for key in keys)]
        self.call(BUILD.parent / "bin/kaname", *run, "--set=time.duration=0.16", "--out=cpu")
        self.call(PROGRAM, *run, "--set=time.duration=0.08", "--out=gpu")
        self.call("mpirun", "-n", "2", PROGRAM, *run, "--set=time.duration=0.16", "--out=gpu", "--resume")
        self.assertGreater(numbers_in(self.folder / "gpu/stresses/sand.csv")[-1], 0.3)
        for file in ("receivers/roof.csv", "stresses/sand.csv", "sections/wall.csv", "energy.csv"):
            self.assert_matches_cpu(file, 1e-4)

    def test_a_step_makes_few_launches_and_waits(self) -> None:
        for ranks, most_waits in ((1, 60), (2, 400)):
            self.run_demo(PROGRAM, ranks, f"on-{ranks}", STEPS)
            summary = json.loads((self.folder / f"on-{ranks}/summary.json").read_text())
            self.assertEqual(summary["vector_bits"], 0)
            solver = summary["solver"]
            self.assertTrue(solver["outer_iterations"] < solver["host_waits"] < most_waits * STEPS, solver)
            self.assertTrue(solver["host_waits"] < solver["launches"] < 1500 * STEPS, solver)


if __name__ == "__main__":
    unittest.main()
