"""A case that a script steps through."""

import atexit
import tempfile
import weakref
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from kaname import errors
from kaname.arguments import Case, Communicator, Request, assignments, handle_of
from kaname.errors import InputError
from kaname.lib import native
from kaname.motion import Motion, as_motion


class Sample(NamedTuple):
    """Total motion. The last axis of each array is x, y and z."""

    displacement: NDArray[np.float64]
    velocity: NDArray[np.float64]
    acceleration: NDArray[np.float64]


class Simulation:
    """A case being stepped in this process, which writes no files.

    On several ranks, those of `comm` or else all that a launcher started, each must make the same calls.
    """

    def __init__(
        self,
        case: Case,
        comm: Communicator | None = None,
        *,
        set: Mapping[str, Any] | None = None,
        motion: Motion | Any | None = None,
    ) -> None:
        request, given = Request.of(case, set), as_motion(motion)
        signature = request.signature(given and given.file_name)
        with tempfile.TemporaryDirectory(prefix="kaname-") as folder:
            overrides = request.overrides + (assignments(given.keys_in(Path(folder))) if given else [])
            self._stepping: native.Stepping | None = native.Stepping(
                request.text, request.file, overrides, signature, handle_of(comm)
            )
        _open.add(self)
        self._names = self._native.names()
        errors.warn(self._native.take_warnings())

    @property
    def _native(self) -> native.Stepping:
        if self._stepping is None:
            raise InputError("the simulation is closed.")
        return self._stepping

    @property
    def steps(self) -> int:
        """Those that the case asks for."""
        return self._native.steps()

    @property
    def steps_done(self) -> int:
        return self._native.steps_done()

    @property
    def time(self) -> float:
        return self._native.time()

    @property
    def dofs(self) -> int:
        return 3 * self._native.node_count()

    def advance(self, steps: int = 1) -> None:
        """After a SolutionError or Ctrl-C, the state is that of the last whole step."""
        if not 0 <= steps <= self.steps - self.steps_done:
            raise InputError(
                f"the case has {self.steps - self.steps_done} steps left, and cannot advance by {steps}. "
                "For more, raise time.duration."
            )
        for _ in range(steps):
            self._native.advance()
        errors.warn(self._native.take_warnings())

    def __iter__(self) -> Iterator[float]:
        """Takes the steps that are left, and gives the time after each."""
        while self.steps_done < self.steps:
            self.advance()
            yield self.time

    def watch(self, name: str, at: Sequence[float]) -> None:
        """Adds a point to those that `sample` reports."""
        if name in self._names or len(at) != 3 or not np.isfinite(at).all():
            raise InputError(f"{name!r} at {at}: a point needs a new name, and a finite x, y and z.")
        self._native.watch(name, [float(coordinate) for coordinate in at])
        self._names.append(name)

    def sample(self) -> dict[str, Sample]:
        """The motion of the case's receivers and the watched points, on every rank, with no cut-off."""
        motions = np.frombuffer(self._native.sample()).reshape(-1, 3, 3)
        return {name: Sample(*motion) for name, motion in zip(self._names, motions, strict=True)}

    def nodes(self) -> NDArray[np.float64]:
        """The positions of this rank's nodes. Each node is on one rank."""
        return np.frombuffer(self._native.nodes()).reshape(-1, 3)

    def node_motion(self) -> Sample:
        """The motion of those nodes."""
        return Sample(*np.frombuffer(self._native.node_motion()).reshape(-1, 3, 3).swapaxes(0, 1))

    def close(self) -> None:
        self._stepping = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


_open: weakref.WeakSet[Simulation] = weakref.WeakSet()


@atexit.register
def _close_all() -> None:
    for simulation in list(_open):
        simulation.close()
    native.end_environment()
