"""The ground of cases/verification/sand.toml in OpenSees, with PM4Sand. Forces are in kN."""

import os
from dataclasses import dataclass

import numpy as np
import openseespy.opensees as ops

from study import GRAVITY, Array

SIDE, SAND_CELLS, CELLS = 0.5, 16, 20
ANCHOR = 100
# By relative density in per cent: the contraction rate that gives Idriss and Boulanger's resistance.
CONTRACTION = {35: 0.53, 55: 0.40, 75: 0.63}


@dataclass(frozen=True)
class Shaken:
    """The surface's acceleration, and the peaks of equal slices of the sand."""

    acceleration: Array
    ratios: Array
    strains: Array


def add_column(density: int) -> None:
    ops.wipe()
    ops.logFile(os.devnull, "-noEcho")
    ops.model("basic", "-ndm", 2, "-ndf", 2)
    for level in range(CELLS + 1):
        ops.node(2 * level + 1, 0.0, SIDE * level)
        ops.node(2 * level + 2, SIDE, SIDE * level)
        if level > 0:
            ops.equalDOF(2 * level + 1, 2 * level + 2, 1, 2)
    ops.fix(1, 1, 1)
    ops.fix(2, 1, 1)
    defaults = (101.3, -1.0, 0.8, 0.5, 0.5, 0.1, -1.0, -1.0, 250.0, -1.0, 33.0)
    poisson = 1 / 3  # For a K0 of 0.5.
    ops.nDMaterial("PM4Sand", 1, density / 100, 677.0, CONTRACTION[density], 1.95, *defaults, poisson)
    ops.nDMaterial("ElasticIsotropic", 2, 2 * (1 + poisson) * 1.8 * 130**2, poisson, 1.8)
    for cell in range(CELLS):
        material, buoyant = (1, 0.95) if cell < SAND_CELLS else (2, 1.8)
        nodes = (2 * cell + 1, 2 * cell + 2, 2 * cell + 4, 2 * cell + 3)
        ops.element("SSPquad", cell + 1, *nodes, material, "PlaneStrain", 1.0, 0.0, -GRAVITY * buoyant)


def start_analysis(algorithm: str, tolerance: float, gamma: float, beta: float) -> None:
    ops.numberer("RCM")
    ops.system("BandGeneral")
    ops.test("NormDispIncr", tolerance, 35)
    ops.algorithm(algorithm)
    ops.integrator("Newmark", gamma, beta)
    ops.analysis("Transient")


def consolidate() -> None:
    """Then holds the column at its height, which keeps its volume, and lets its base slide."""
    ops.updateMaterialStage("-material", 1, "-stage", 0)
    ops.constraints("Transformation")
    start_analysis("Newton", 1e-7, 5 / 6, 4 / 9)
    ops.analyze(20, 500.0)
    ops.updateMaterialStage("-material", 1, "-stage", 1)
    for cell in range(SAND_CELLS):
        ops.setParameter("-val", 0, "-ele", cell + 1, "FirstCall", "1")
    ops.analyze(10, 500.0)
    for cell in range(SAND_CELLS):
        ops.setParameter("-val", 0.3, "-ele", cell + 1, "poissonRatio", "1")
    ops.loadConst("-time", 0.0)
    ops.wipeAnalysis()
    ops.remove("sp", 1, 1)
    ops.remove("sp", 2, 1)
    ops.equalDOF(1, 2, 1)
    for node in range(3, 2 * CELLS + 2, 2):
        ops.fix(node, 0, 1)  # The plain handler leaves it where it is.


def vertical_stresses() -> Array:
    return np.array([ops.eleResponse(cell + 1, "stress")[1] for cell in range(SAND_CELLS)])


def shake(outcrop: Array, step: float, density: int) -> Shaken:
    """Under an outcrop's velocity."""
    add_column(density)
    consolidate()
    dashpot = 800.0 * SIDE
    ops.node(ANCHOR, 0.0, 0.0)
    ops.fix(ANCHOR, 1, 1)
    ops.uniaxialMaterial("Viscous", ANCHOR, dashpot, 1)
    ops.element("zeroLength", ANCHOR, ANCHOR, 1, "-mat", ANCHOR, "-dir", 1)
    ops.timeSeries("Path", 2, "-dt", step, "-values", *outcrop.tolist(), "-factor", dashpot)
    ops.pattern("Plain", 2, 2)
    ops.load(1, 1.0, 0.0)
    ops.constraints("Plain")
    ops.rayleigh(0, 0, 0.0003, 0)
    start_analysis("KrylovNewton", 1e-6, 0.5, 0.25)
    at_rest = vertical_stresses()
    accelerations, ratios, strains = [0.0], np.zeros(SAND_CELLS), np.zeros(SAND_CELLS)
    for _ in outcrop[1:]:
        if ops.analyze(1, step) != 0 and ops.analyze(10, step / 10) != 0:
            raise SystemExit(f"OpenSees failed at time {ops.getTime():g}.")
        accelerations.append(ops.nodeAccel(2 * CELLS + 1, 1))
        ratios = np.maximum(ratios, 1 - vertical_stresses() / at_rest)
        moved = [ops.nodeDisp(2 * level + 1, 1) for level in range(SAND_CELLS + 1)]
        strains = np.maximum(strains, np.abs(np.diff(moved)) / SIDE)
    return Shaken(np.array(accelerations), ratios, strains)
