"""Times kaname against PETSc on one step of a case, and against OpenSees on a block of clay."""

import argparse
import json
import tempfile
from collections.abc import Iterator
from functools import partial
from importlib import import_module
from pathlib import Path

import ground
from measure import HEADER, Kaname, Row, isolated, line

SOLVERS = {"gamg": "CG, GAMG", "boomeramg": "CG, BoomerAMG", "icc": "CG, ICC", "mumps": "MUMPS Cholesky"}
PEERS = [*SOLVERS, "product", "opensees"]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/peers", description=__doc__)
    built = Path(__file__).resolve().parents[1] / "build/bin/kaname"
    add = parser.add_argument
    add("case", nargs="?", type=Path, help="the case file, which all peers but opensees need")
    add("--only", nargs="+", choices=PEERS, default=PEERS, metavar="PEER", help=f"some of {' '.join(PEERS)}")
    add("--set", action="append", default=[], metavar="section.key=value", help="overrides a key of the case")
    add("--step", type=int, default=5, help="the step whose system is solved (%(default)s)")
    add("--tolerance", type=float, default=1e-8, help="on the relative residual (%(default)s)")
    add("--system", type=Path, metavar="FILE.h5", help="an export of the case, to use instead of a new one")
    add("--bricks", type=int, nargs=3, default=[16, 16, 12], help="along x, y and z for opensees; even")
    add("--limit", type=float, default=900, metavar="SECONDS", help="for each peer (%(default)s)")
    add("--kaname", type=Path, default=built, metavar="PROGRAM", help="by default, that in build/bin")
    arguments = parser.parse_args()
    if arguments.case is None and arguments.only != ["opensees"]:
        parser.error("give a case, or --only opensees")
    for path in (arguments.case, arguments.system, arguments.kaname):
        if path and not path.is_file():
            parser.error(f"{path} is not a file")
    return arguments


def call(module: str, function: str, *arguments: object) -> Row:
    """Imports a peer only in its own process: PETSc and OpenSees each bring an MPI and a MUMPS."""
    row: Row = getattr(import_module(module), function)(*arguments)
    return row


class Bench:
    """Each comparison yields kaname's row first."""

    def __init__(self, arguments: argparse.Namespace, folder: Path) -> None:
        self.arguments = arguments
        self.folder = folder
        self.kaname = Kaname(arguments.kaname.resolve())
        overrides = [*arguments.set, f"solver.tolerance={arguments.tolerance}"]
        self.case = [arguments.case, *(word for override in overrides for word in ("--set", override))]

    def peer(self, name: str, module: str, function: str, *arguments: object) -> Row:
        return isolated(name, partial(call, module, function, name, *arguments), self.arguments.limit)

    def system(self) -> Path:
        path: Path = self.arguments.system or self.folder / "system.h5"
        if not path.exists():
            self.kaname("export", *self.case, "--step", str(self.arguments.step), "--out", path)
        return path

    def solves(self, keys: list[str]) -> Iterator[Row]:
        own = self.peer("kaname", "linear", "own_solve", self.system())
        own.memory = None  # That of the check, not of kaname.
        yield own
        for key in keys:
            yield self.peer(SOLVERS[key], "linear", "solve", self.system(), key, self.arguments.tolerance)

    def products(self) -> Iterator[Row]:
        rows = json.loads(self.kaname("bench", *self.case, "--only", "products", "--json"))["products"]
        for storage in ("fp32", "fp64"):
            wanted = {"kernel": "tet10", "storage": storage, "vectors": 1}
            row = next(row for row in rows if wanted.items() <= row.items())
            seconds, share = row["milliseconds_per_vector"] / 1e3, row["percent_of_peak"]
            yield Row(f"kaname product, {storage.upper()}", solve=seconds, note=f"{share:.0f} % of peak")
        for kind in ("baij", "sbaij"):
            yield self.peer(f"PETSc {kind.upper()} product, FP64", "linear", "product", self.system(), kind)

    def whole_runs(self) -> Iterator[Row]:
        case = ground.write_case(self.folder, self.arguments.bricks)
        own, reference = ground.run_kaname(self.kaname, "kaname run, tolerance 1e-08", case)
        yield own
        loose = f"tolerance {ground.TOLERANCE:.0e}"
        variants = {
            f"kaname run, {loose}": f"solver.tolerance={ground.TOLERANCE}",
            "kaname run, clay kept elastic": "material.clay.model=elastic",
        }
        for name, override in variants.items():
            yield ground.with_misfit(
                *ground.run_kaname(self.kaname, name, case, "--set", override), reference
            )
        yield self.peer(f"OpenSees run, {loose}", "opensees_ground", "run", reference, self.arguments.bricks)

    def comparisons(self) -> Iterator[Iterator[Row]]:
        if keys := [key for key in SOLVERS if key in self.arguments.only]:
            yield self.solves(keys)
        if "product" in self.arguments.only:
            yield self.products()
        if "opensees" in self.arguments.only:
            yield self.whole_runs()


def main() -> None:
    arguments = parse_arguments()
    print(HEADER, flush=True)
    with tempfile.TemporaryDirectory(prefix="kaname-peers-") as folder:
        for rows in Bench(arguments, Path(folder)).comparisons():
            own = None
            for row in rows:
                own = own or row
                print(line(row, own), flush=True)


if __name__ == "__main__":
    main()
