"""A block of yielding clay on rock, shaken from below: the model, and kaname's run of it."""

import json
from dataclasses import replace
from pathlib import Path
from time import perf_counter

import numpy as np

from measure import Array, Kaname, Row

SIDE = 2.0
VS, POISSON, DENSITY = 150.0, 0.35, 1600.0
REFERENCE_STRAIN, MAX_DAMPING, SPRINGS = 1e-3, 0.2, 20
ROCK_VS, ROCK_DENSITY = 700.0, 2000.0
STEP, STEPS = 0.01, 150
TOLERANCE = 1e-4  # On a step's out-of-balance force; enough for the response.
TIMES = STEP * np.arange(STEPS + 1)


def outcrop_acceleration() -> Array:
    """[time][x, y]: a Ricker wavelet along one line, on which both programs' soils obey Masing's rules."""
    phase = (np.pi * 1.25 * (TIMES[:, None] - 0.8)) ** 2
    acceleration: Array = np.array([1.2, 0.9]) * (1 - 2 * phase) * np.exp(-phase)
    acceleration[0] = 0
    return acceleration


def write_case(folder: Path, bricks: list[int]) -> Path:
    """Quadratic cells of twice the bricks' side have the same nodes."""
    record = np.column_stack([TIMES, outcrop_acceleration()])
    np.savetxt(folder / "motion.csv", record, delimiter=",", header="time,x,y", comments="")
    x, y, depth = (SIDE * cells for cells in bricks)
    case = folder / "ground.toml"
    case.write_text(f"""
ground = {{ size = [{x}, {y}], layers = [{{ material = "clay", thickness = {depth} }}] }}
mesh.size = {2 * SIDE}
motion = {{ kind = "outcrop", file = "motion.csv", units = "m/s2" }}
boundary.halfspace = "rock"
time = {{ step = {STEP}, spectral_radius = 1.0 }}
output.cutoff = 0
solver.tolerance = 1e-8
receiver = [{{ name = "top", at = [{x / 2}, {y / 2}] }}]
material.rock = {{ vs = {ROCK_VS}, poisson = {POISSON}, density = {ROCK_DENSITY} }}

[material.clay]
vs = {VS}
poisson = {POISSON}
density = {DENSITY}
model = "ramberg-osgood"
reference_strain = {REFERENCE_STRAIN}
max_damping = {MAX_DAMPING}
springs = {SPRINGS}
""")
    return case


def run_kaname(kaname: Kaname, name: str, case: Path, *options: str) -> tuple[Row, Array]:
    """Also gives the top's motion, as [velocity, acceleration][time][x, y]. Set-up is all but the steps."""
    out = case.with_suffix("")
    start = perf_counter()
    kaname("run", case, "--out", out, "--overwrite", *options)
    whole = perf_counter() - start
    summary = json.loads((out / "summary.json").read_text())
    stepping = summary["seconds"]["stepping"]
    row = Row(name, whole - stepping, stepping, summary["solver"]["newton_iterations"])
    row.memory, row.note = summary["memory"]["peak_bytes"], f"{summary['dofs']:,} unknowns"
    table = np.genfromtxt(out / "receivers/top.csv", delimiter=",", names=True)
    return row, np.array([np.column_stack([table[f"{kind}x"], table[f"{kind}y"]]) for kind in "va"])


def with_misfit(row: Row, top: Array, reference: Array) -> Row:
    velocity, acceleration = np.linalg.norm(top - reference, axis=(1, 2)) / np.linalg.norm(
        reference, axis=(1, 2)
    )
    return replace(row, error=float(velocity), note=f"{row.note}, acceleration off by {acceleration:.1%}")
