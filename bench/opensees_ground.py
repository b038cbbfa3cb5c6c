"""The model of ground.py in OpenSees."""

from itertools import product
from time import perf_counter
from typing import NamedTuple

import numpy as np
import openseespy.opensees as ops

import ground
from measure import Array, Row

CLAY = 1
MAX_ITERATIONS = 10
UNIT = 1e6  # Of force and mass. With stresses in Pa, rounding trips the clay's absolute tolerances.


class Bricks(NamedTuple):
    nx: int
    ny: int
    nz: int

    def node(self, i: int, j: int, k: int) -> int:
        return 1 + i + (self.nx + 1) * (j + (self.ny + 1) * k)


def add_clay() -> None:
    """Nested yield surfaces on the Ramberg-Osgood backbone, which is explicit in the stress."""
    power = 2 * np.pi * ground.MAX_DAMPING / (2 - np.pi * ground.MAX_DAMPING)
    stress = np.geomspace(0.01, 4, ground.SPRINGS)  # Over that at the reference strain.
    ratios = 1 / (1 + stress**power)
    strains = stress * ground.REFERENCE_STRAIN / 2 / ratios
    curve = np.column_stack([strains, ratios]).ravel().tolist()
    density = ground.DENSITY / UNIT
    shear = density * ground.VS**2
    bulk = shear * 2 * (1 + ground.POISSON) / (3 - 6 * ground.POISSON)
    # With a curve given and no friction, these have no effect.
    cohesion, peak_strain, friction, pressure, exponent = 0.1, 0.1, 0.0, 0.1, 0.0
    strength = (cohesion, peak_strain, friction, pressure, exponent)
    elasticity = (density, shear, bulk)
    ops.nDMaterial("PressureIndependMultiYield", CLAY, 3, *elasticity, *strength, -ground.SPRINGS, *curve)


def add_block(bricks: Bricks) -> None:
    """Bricks with one integration point, and opposite sides tied."""
    (nx, ny, nz), node = bricks, bricks.node
    for i, j, k in product(range(nx + 1), range(ny + 1), range(nz + 1)):
        ops.node(node(i, j, k), i * ground.SIDE, j * ground.SIDE, k * ground.SIDE)
        if i == nx or j == ny:
            ops.equalDOF(node(i % nx, j % ny, k), node(i, j, k), 1, 2, 3)
    for i, j, k in product(range(nx), range(ny), range(nz)):
        corners = [node(i + a, j + b, k + c) for c in (0, 1) for a, b in ((0, 0), (1, 0), (1, 1), (0, 1))]
        ops.element("SSPbrick", node(i, j, k), *corners, CLAY)
    ops.updateMaterialStage("-material", CLAY, "-stage", 1)


def add_base(bricks: Bricks) -> None:
    """Dashpots of the rock's impedance, and the force that they would feel from the outcrop's velocity."""
    (nx, ny, nz), node = bricks, bricks.node
    shear = ground.ROCK_DENSITY / UNIT * ground.ROCK_VS * ground.SIDE**2
    normal = shear * np.sqrt((2 - 2 * ground.POISSON) / (1 - 2 * ground.POISSON))
    ops.uniaxialMaterial("Elastic", 1, 0.0, shear)
    ops.uniaxialMaterial("Elastic", 2, 0.0, float(normal))
    base = list(product(range(nx), range(ny)))
    for i, j in base:
        anchor = node(i, j, nz + 1)
        ops.node(anchor, *ops.nodeCoord(node(i, j, 0)))
        ops.fix(anchor, 1, 1, 1)
        ops.element("zeroLength", anchor, anchor, node(i, j, 0), "-mat", 1, 1, 2, "-dir", 1, 2, 3)

    acceleration = ground.outcrop_acceleration()
    velocity = ground.STEP * (np.cumsum(acceleration, axis=0) - acceleration / 2)
    for axis in (0, 1):
        ops.timeSeries(
            "Path", axis + 1, "-dt", ground.STEP, "-values", *velocity[:, axis].tolist(), "-useLast"
        )
        ops.pattern("Plain", axis + 1, axis + 1)
        for i, j in base:
            ops.load(node(i, j, 0), *(shear * np.eye(3)[axis]).tolist())


def run(name: str, reference: Array, counts: list[int]) -> Row:
    bricks = Bricks(*counts)
    middle = bricks.node(bricks.nx // 2, bricks.ny // 2, bricks.nz)
    start = perf_counter()
    ops.model("basic", "-ndm", 3, "-ndf", 3)
    add_clay()
    add_block(bricks)
    add_base(bricks)
    ops.constraints("Plain")
    ops.numberer("RCM")
    # The elastic matrix is factorised once; a factor costs as much as many iterations.
    ops.system("Mumps", "-matrixType", 1)
    ops.algorithm("ModifiedNewton", "-factoronce")
    # In some steps the iteration stalls above the tolerance; flag 5 accepts them as they are.
    ops.test("RelativeNormUnbalance", ground.TOLERANCE, MAX_ITERATIONS, 5)
    ops.integrator("Newmark", 0.5, 0.25)
    ops.analysis("Transient")
    ready = perf_counter()

    top = np.zeros_like(reference)
    iterations = []
    for step in range(1, ground.STEPS + 1):
        if ops.analyze(1, ground.STEP) != 0:
            return Row(name, note=f"no convergence in step {step}")
        iterations.append(ops.testIter())
        top[:, step] = [read(middle)[:2] for read in (ops.nodeVel, ops.nodeAccel)]
    row = Row(name, ready - start, perf_counter() - ready, sum(iterations))
    row.note = (
        f"{ops.systemSize():,} unknowns, {iterations.count(MAX_ITERATIONS)} steps at the iteration limit"
    )
    return ground.with_misfit(row, top, reference)
