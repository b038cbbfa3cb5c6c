"""Running the cases, reading the references, and the measures that compare them."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parent.parent
CASES = ROOT / "cases/verification"
GRAVITY = 9.80665

Array = NDArray[np.float64]
Plane = NDArray[np.complex128]  # Horizontal vectors, as x + i y.
Table = dict[str, Array]


@dataclass(frozen=True)
class Figure:
    what: str
    misfit: float
    aim: float | None = None


def execute(*command: str | Path) -> str:
    """Standard output of a program. Its messages pass through, and its failure is ours."""
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode != 0:
        raise SystemExit(done.returncode)
    return done.stdout


def read_table(path: Path) -> Table:
    names = path.read_text().partition("\n")[0].strip().split(",")
    return dict(zip(names, np.loadtxt(path, delimiter=",", skiprows=1, unpack=True), strict=True))


def _kaname(command: str, case: Path, keys: dict[str, Any]) -> list[str | Path]:
    settings = [f"--set={key}={value}" for key, value in keys.items()]
    return [ROOT / "build/bin/kaname", command, case, *settings]


@dataclass(frozen=True)
class Study:
    shared: Path
    out: Path
    ranks: int

    def file(self, name: str) -> Path:
        if not (self.shared / name).is_file():
            raise SystemExit(
                f"{self.shared / name} is missing. Name the folder that holds {name} with --shared."
            )
        return self.shared / name

    def reference(self, name: str) -> Table:
        return read_table(self.file(f"reference/{name}"))

    def mesh(self, case: str) -> Path:
        execute("gmsh", "-3", CASES / f"{case}.geo", "-o", self.out / f"{case}.msh")
        return self.out / f"{case}.msh"

    def soils(self, case: Path, keys: dict[str, Any]) -> Any:
        """What `check` reports of the soils, by name."""
        return json.loads(execute(*_kaname("check", case, keys), "--json"))["soils"]

    def run(self, case: str, variant: str, keys: dict[str, Any], large: bool = False) -> dict[str, Table]:
        """Gives each receiver's motion."""
        folder = self.out / f"{case}-{variant}"
        launcher = ["mpirun", "-n", str(self.ranks)] if large and self.ranks > 1 else []
        execute(*launcher, *_kaname("run", CASES / f"{case}.toml", keys), "--out", folder, "--overwrite")
        summary = json.loads((folder / "summary.json").read_text())
        print(f"{folder.name}: {summary['dofs']:,} unknowns, {summary['seconds']['total']:.0f} s", flush=True)
        return {path.stem: read_table(path) for path in (folder / "receivers").glob("*.csv")}


def misfit(got: Array | Plane, expected: Array | Plane) -> float:
    """Relative, in the L2 norm."""
    return float(np.linalg.norm(got - expected) / np.linalg.norm(expected))


def response_spectrum(acceleration: Array, step: float, periods: Array) -> Array:
    """Pseudo-acceleration at 5 % damping. The padding lets the slowest oscillator come to rest."""
    length = len(acceleration) + int(20 * periods.max() / step)
    ratio = periods[:, None] * np.fft.rfftfreq(length, step)
    response = np.fft.irfft(np.fft.rfft(acceleration, length) / (1 - ratio**2 + 0.1j * ratio), length)
    peaks: Array = np.abs(response).max(axis=1)
    return peaks
