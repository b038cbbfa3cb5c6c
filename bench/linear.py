"""PETSc on a system that `kaname export` wrote."""

import timeit
from itertools import pairwise
from pathlib import Path
from time import perf_counter
from typing import Any

import h5py
import numpy as np
import scipy.sparse
from petsc4py import PETSc

from measure import Row

OPTIONS = {
    "gamg": "-pc_type gamg -pc_use_amat true -pc_gamg_threshold 0.01 -pc_gamg_coarse_eq_limit 2000"
    " -mg_levels_ksp_type chebyshev -mg_levels_ksp_max_it 1 -mg_levels_pc_type jacobi",
    "boomeramg": "-pc_type hypre -pc_hypre_boomeramg_coarsen_type HMIS -pc_hypre_boomeramg_interp_type ext+i"
    " -pc_hypre_boomeramg_P_max 4 -pc_hypre_boomeramg_strong_threshold 0.5 -pc_hypre_boomeramg_no_CF true"
    " -pc_hypre_boomeramg_relax_type_down l1-Gauss-Seidel"
    " -pc_hypre_boomeramg_relax_type_up backward-l1-Gauss-Seidel",
    "icc": "-pc_type icc",
    # Ordering 4 is PORD, the only nested dissection in the MUMPS that Debian links.
    "mumps": "-ksp_type preonly -pc_type cholesky -pc_factor_mat_solver_type mumps -mat_mumps_icntl_7 4",
}


class System:
    def __init__(self, path: Path) -> None:
        with h5py.File(path) as file:
            starts, columns = (file[name].astype(PETSc.IntType)[:] for name in ("indptr", "indices"))
            self.csr = (starts, columns, file["data"][:])
            self.load, self.own_solution, points = (file[name][:] for name in ("b", "x", "coordinates"))
            self.own_seconds = float(np.ravel(file.attrs["solve_seconds"])[0])
        self.matrix = PETSc.Mat().createAIJWithArrays(len(self.load), self.csr)
        self.matrix.setBlockSize(3)  # The constructor's bsize has no effect in PETSc 3.18.
        self.matrix.setOption(PETSc.Mat.Option.SPD, True)
        points = PETSc.Vec().createWithArray(points - points.mean(axis=0), bsize=3)
        self.matrix.setNearNullSpace(PETSc.NullSpace().createRigidBody(points))
        self.b = PETSc.Vec().createWithArray(self.load, bsize=3)

    def in_blocks(self, kind: str) -> Any:
        """A copy in 3 by 3 blocks: "baij", or "sbaij" for the upper triangle alone."""
        blocks = scipy.sparse.csr_matrix(self.csr[::-1]).tobsr((3, 3))
        rows = np.repeat(np.arange(len(self.load) // 3), np.diff(blocks.indptr))
        kept = blocks.indices >= (rows if kind == "sbaij" else 0)
        matrix = PETSc.Mat().create()
        matrix.setSizes(len(self.load), bsize=3)
        matrix.setType(kind)
        matrix.setPreallocationNNZ(np.bincount(rows[kept]).astype(PETSc.IntType))
        for row, (first, last) in enumerate(pairwise(blocks.indptr)):
            places = first + np.flatnonzero(kept[first:last])
            # PETSc takes a row of blocks as three scalar rows.
            matrix.setValuesBlocked(row, blocks.indices[places], blocks.data[places].transpose(1, 0, 2))
        matrix.assemble()
        return matrix

    def residual(self, x: Any) -> float:
        """|b - A x| / |b|, whatever the solver believes."""
        return float((self.b - self.matrix * x).norm() / self.b.norm())


def own_solve(name: str, path: Path) -> Row:
    system = System(path)
    error = system.residual(PETSc.Vec().createWithArray(system.own_solution))
    return Row(name, solve=system.own_seconds, error=error, note=f"{len(system.load):,} unknowns")


def set_defaults(options: str) -> None:
    """Earlier options win, and so do those in the environment's PETSC_OPTIONS."""
    database = PETSc.Options()
    words = options.split()
    for key, value in zip(words[::2], words[1::2], strict=True):
        if not database.hasName(key):
            database.setValue(key, value)


def solve(name: str, path: Path, key: str, tolerance: float) -> Row:
    system = System(path)
    set_defaults(OPTIONS[key])
    set_defaults(f"-ksp_type cg -ksp_norm_type unpreconditioned -ksp_rtol {tolerance} -ksp_max_it 100000")
    ksp = PETSc.KSP().create()
    # The preconditioners need scalar rows, but products are fastest on the upper triangle's blocks.
    ksp.setOperators(system.matrix if key == "mumps" else system.in_blocks("sbaij"), system.matrix)
    ksp.setFromOptions()
    x = system.matrix.createVecRight()

    start = perf_counter()
    ksp.setUp()
    ready = perf_counter()
    ksp.solve(system.b, x)
    end = perf_counter()

    row = Row(name, ready - start, end - ready, ksp.getIterationNumber(), system.residual(x))
    if ksp.getConvergedReason() < 0:
        row.solve = None
        row.note = f"not converged after {end - ready:.3g} s (PETSc's reason {ksp.getConvergedReason()})"
    elif key == "mumps":
        factor = ksp.getPC().getFactorMatrix()
        row.note = f"{factor.getMumpsRinfog(3):.2g} flop, {factor.getMumpsInfog(22) / 1e3:.2f} GB in MUMPS"
    return row


def product(name: str, path: Path, kind: str) -> Row:
    """The fastest of several, as in `kaname bench`."""
    system = System(path)
    matrix, y = system.in_blocks(kind), system.matrix.createVecLeft()
    seconds = min(timeit.repeat(lambda: matrix.mult(system.b, y), number=1, repeat=20))
    return Row(name, solve=seconds, error=float((y - system.matrix * system.b).norm() / y.norm()))
