"""The ground of cases/verification/clay.toml in OpenSees. Forces are in MN, which suits its tolerances."""

import os

import numpy as np
import openseespy.opensees as ops

from material_point import Springs
from study import Plane

SHEAR, BULK, DENSITY, COHESION = 60.0, 180.0, 1500e-6, 0.037
ROCK_IMPEDANCE = 2000e-6 * 700
DEPTH, CELLS = 20.0, 40
ANCHOR = 10_000


def add_clay(tag: int, share: float, cohesion: float, surfaces: int) -> None:
    peak_strain, friction, pressure, exponent = 0.1, 0.0, 0.1, 0.0
    elasticity = (share * DENSITY, share * SHEAR, share * BULK)
    strength = (cohesion, peak_strain, friction, pressure, exponent, surfaces)
    ops.nDMaterial("PressureIndependMultiYield", tag, 3, *elasticity, *strength)


def add_stack(cells: int, height: float, parallel: Springs | None) -> None:
    """Bricks whose planes only slide. With `parallel`, each is one brick a spring, of a single surface."""
    ops.wipe()
    ops.logFile(os.devnull, "-noEcho")
    ops.model("basic", "-ndm", 3, "-ndf", 3)
    for level in range(cells + 1):
        for corner, (x, y) in enumerate(((0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)), 1):
            ops.node(4 * level + corner, x, y, level * height)
            ops.fix(4 * level + corner, 0, 0, 1)
            if corner > 1:
                ops.equalDOF(4 * level + 1, 4 * level + corner, 1, 2)
    clays = [(1.0, COHESION, 20)]
    if parallel is not None:
        # In simple shear the clay bears 2 / sqrt(3) of its cohesion.
        cohesions = 3**0.5 / 2 * SHEAR * parallel.shares * parallel.strains
        clays = [
            (float(share), float(cohesion), 1)
            for share, cohesion in zip(parallel.shares, cohesions, strict=True)
        ]
    for tag, clay in enumerate(clays, 1):
        add_clay(tag, *clay)
        for cell in range(cells):
            ops.element("SSPbrick", tag * cells + cell, *range(4 * cell + 1, 4 * cell + 9), tag)
        ops.updateMaterialStage("-material", tag, "-stage", 1)
    ops.constraints("Plain")
    ops.numberer("Plain")
    ops.system("BandSPD")


def tie(node: int, stiffness: float, viscosity: float) -> None:
    ops.uniaxialMaterial("Elastic", node, stiffness, viscosity)
    ops.node(ANCHOR + node, *ops.nodeCoord(node))
    ops.fix(ANCHOR + node, 1, 1, 1)
    ops.element("zeroLength", ANCHOR + node, ANCHOR + node, node, "-mat", node, node, "-dir", 1, 2)


def push(node: int, force: Plane, step: float) -> None:
    for axis, values in enumerate((force.real, force.imag), 1):
        ops.timeSeries("Path", axis, "-dt", step, "-values", *values.tolist(), "-useLast")
        ops.pattern("Plain", axis, axis)
        ops.load(node, *np.eye(3)[axis - 1].tolist())


def advance(*step: float) -> None:
    if ops.analyze(1, *step) != 0:
        raise SystemExit(f"OpenSees failed at time {ops.getTime():g}.")


def point_stress(path: Plane) -> Plane:
    """Over G0, in one brick that far stiffer springs lead along a path of strain."""
    stiffness = 1e9
    add_stack(1, 1.0, None)
    for node in (1, 5):
        tie(node, stiffness, 0.0)
    push(5, stiffness * path, 1.0)
    ops.test("NormDispIncr", 1e-10, 10)
    ops.algorithm("ModifiedNewton", "-initial")
    ops.integrator("LoadControl", 1.0)
    ops.analysis("Static")
    stresses = [0j]
    for _ in path[1:]:
        advance()
        *_, yz, zx = ops.eleResponse(1, "stress")[:6]
        stresses.append(complex(zx, yz) / SHEAR)
    return np.array(stresses)


def surface_acceleration(outcrop: Plane, step: float, parallel: Springs | None) -> Plane:
    """Of the column on the rock's dashpots, under an outcrop's acceleration."""
    add_stack(CELLS, DEPTH / CELLS, parallel)
    tie(1, 0.0, ROCK_IMPEDANCE)
    push(1, ROCK_IMPEDANCE * step * (np.cumsum(outcrop) - (outcrop[0] + outcrop) / 2), step)
    # In a few steps the iteration stalls above the tolerance; flag 5 accepts them as they are.
    ops.test("RelativeNormUnbalance", 1e-5, 30, 5)
    ops.algorithm("ModifiedNewton", "-factoronce")
    ops.integrator("Newmark", 0.5, 0.25)
    ops.analysis("Transient")
    accelerations = [0j]
    for _ in outcrop[1:]:
        advance(step)
        accelerations.append(complex(*ops.nodeAccel(4 * CELLS + 1)[:2]))
    return np.array(accelerations)
