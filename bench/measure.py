"""Rows of the table, and the running of programs that fill them."""

import multiprocessing
import resource
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


@dataclass
class Row:
    """Times are in seconds. A row without `solve` did not finish, and its note says why."""

    name: str
    setup: float | None = None
    solve: float | None = None
    iterations: int | None = None
    error: float | None = None
    memory: float | None = None
    note: str = ""


@dataclass(frozen=True)
class Kaname:
    program: Path

    def __call__(self, *arguments: str | Path) -> str:
        """Standard output of a run on one rank. Its messages pass through, and its failure is ours."""
        done = subprocess.run([self.program, *arguments], stdout=subprocess.PIPE, text=True, check=False)
        if done.returncode != 0:
            raise SystemExit(done.returncode)
        return done.stdout


def _measure(work: Callable[[], Row], pipe: Connection) -> None:
    row = work()
    row.memory = 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    pipe.send(row)


def isolated(name: str, work: Callable[[], Row], limit: float) -> Row:
    """Runs a peer in a process of its own, which gives it its own peak memory and lets it be stopped."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("spawn").Process(target=_measure, args=(work, sender), daemon=True)
    process.start()
    sender.close()
    if not receiver.poll(limit):
        process.kill()
        return Row(name, note=f"stopped after {limit:g} s")
    try:
        row: Row = receiver.recv()
    except EOFError:
        row = Row(name, note="failed")
    process.join()
    return row


HEADER = """\
| | set-up, s | solve, s | over kaname's | iterations | error | peak GB | note |
|---|--:|--:|--:|--:|--:|--:|---|"""


def line(row: Row, own: Row) -> str:
    """A row in Markdown, with its solve as a multiple of kaname's `own`."""
    ratio = row.solve / own.solve if row.solve and own.solve else None
    gigabytes = row.memory / 1e9 if row.memory else None
    numbers: Sequence[tuple[float | None, str]] = [
        (row.setup, ".3g"),
        (row.solve, ".3g"),
        (ratio, ".3g"),
        (row.iterations, "d"),
        (row.error, ".1e"),
        (gigabytes, ".2f"),
    ]
    cells = ["" if value is None else format(value, style) for value, style in numbers]
    return f"| {' | '.join([row.name, *cells, row.note])} |"
