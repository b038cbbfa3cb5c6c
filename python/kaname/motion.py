"""A ground motion from arrays or from ObsPy's traces."""

import hashlib
import io
import os
import re
import tempfile
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kaname.errors import InputError

Units = Literal["m/s2", "g", "gal"]

# The ends of SEED's codes and of K-NET's.
_CODE_TO_AXIS = {r"..E|E|EW\d?": "x", r"..N|N|NS\d?": "y", r"..Z|Z|UD\d?": "z"}


class Motion:
    """Accelerations along east, north and up, `dt` seconds apart. A shorter one is zero after its end."""

    def __init__(
        self,
        x: ArrayLike | None = None,
        y: ArrayLike | None = None,
        z: ArrayLike | None = None,
        *,
        dt: float,
        units: Units | None = "m/s2",
    ) -> None:
        """With `units=None`, the case's `motion.units` states them."""
        given = {"x": x, "y": y, "z": z}
        self.axes = {axis: _series(axis, values) for axis, values in given.items() if values is not None}
        if not isinstance(dt, int | float | np.number):
            raise InputError(f"dt is {dt!r}, but must be a number of seconds.")
        self.dt: float = float(dt)
        self.units: Units | None = units
        if not self.axes:
            raise InputError("a Motion needs x, y or z.")
        if not 1e-7 <= self.dt <= 1e3:
            raise InputError(f"dt is {dt}, but must be from 1e-7 to 1000 s.")
        if units not in ("m/s2", "g", "gal", None):
            raise InputError(f"units is {units!r}, but must be 'm/s2', 'g' or 'gal'.")

    @classmethod
    def from_obspy(cls, traces: Any, units: Units | None = None, calibrate: bool | None = None) -> "Motion":
        """Of a trace or a stream of accelerations, along the axes that their channels name.

        A lone trace that names none is along x. `calibrate` says whether to multiply by `stats.calib`, and
        must be given unless that is 1.
        """
        listed = [traces] if hasattr(traces, "stats") else list(traces)
        if not listed or not all(hasattr(trace, "stats") for trace in listed):
            raise InputError("motion must be a trace or a stream of ObsPy, or kaname.Motion(array, dt=...).")
        dt = listed[0].stats.delta
        first = min(trace.stats.starttime for trace in listed)
        axes: dict[str, NDArray[np.float64]] = {}
        for trace in listed:
            axis = _axis_of(trace, is_alone=len(listed) == 1)
            if axis in axes:
                raise InputError(f"{trace.id}: is a second trace along {axis}. Select or merge the traces.")
            lag = (trace.stats.starttime - first) / dt
            is_in_step = abs(trace.stats.delta / dt - 1) < 1e-6 and abs(lag - round(lag)) < 0.1
            if not is_in_step or lag > max(len(other.data) for other in listed):
                raise InputError(f"{trace.id}: has other times than {listed[0].id}. Interpolate them to one.")
            if calibrate is None and trace.stats.calib != 1:
                raise InputError(
                    f"{trace.id}: has stats.calib = {trace.stats.calib:g}, which its data may or may not "
                    "hold already. Give from_obspy(..., calibrate=True) to apply it, or calibrate=False."
                )
            samples = _series(trace.id, trace.data) * (trace.stats.calib if calibrate else 1)
            axes[axis] = np.concatenate([np.zeros(round(lag)), samples])
        return cls(axes.get("x"), axes.get("y"), axes.get("z"), dt=dt, units=units)

    @cached_property
    def _text(self) -> bytes:
        table = np.zeros((max(map(len, self.axes.values())), 1 + len(self.axes)))
        table[:, 0] = self.dt * np.arange(len(table))
        for column, samples in enumerate(self.axes.values(), 1):
            table[: len(samples), column] = samples
        labels = [f"{axis} ({self.units})" if self.units else axis for axis in self.axes]
        text = io.BytesIO()
        formats = ["%.15g"] + ["%.17g"] * len(self.axes)
        np.savetxt(text, table, formats, delimiter=",", header=",".join(["time (s)", *labels]), comments="")
        return text.getvalue()

    @property
    def file_name(self) -> str:
        """Follows from the content, so that no other file has it."""
        return f"motion-{hashlib.sha256(self._text).hexdigest()[:16]}.csv"

    def keys_in(self, folder: Path) -> dict[str, object]:
        """Writes the motion into a folder, and gives the overrides that have a case read it."""
        with tempfile.TemporaryDirectory(dir=folder) as own:  # Several ranks may do this at once.
            written = Path(own, self.file_name)
            written.write_bytes(self._text)
            written.replace(folder / self.file_name)
        return {"motion.file": os.fspath(folder / self.file_name)} | (
            {"motion.units": self.units} if self.units else {}
        )


def as_motion(given: Any) -> Motion | None:
    return given if isinstance(given, Motion | None) else Motion.from_obspy(given)


def _series(name: str, values: ArrayLike) -> NDArray[np.float64]:
    if hasattr(values, "stats"):
        raise InputError(f"{name}: is a trace, which has its own times. Give it to Motion.from_obspy.")
    if np.ma.is_masked(values):
        raise InputError(f"{name}: has gaps. Fill them, or cut the record.")
    try:
        samples = np.asarray(values).astype(np.float64, casting="same_kind")
    except (TypeError, ValueError) as error:
        raise InputError(f"{name}: must hold real numbers ({error}).") from None
    if samples.ndim != 1 or len(samples) < 2:
        raise InputError(
            f"{name}: has the shape {samples.shape}, but must be one series of 2 or more samples."
        )
    if not np.isfinite(samples).all():
        raise InputError(
            f"{name}: sample {np.argmin(np.isfinite(samples))} is not finite. Repair the record."
        )
    return samples


def _axis_of(trace: Any, is_alone: bool) -> str:
    code = trace.stats.channel.upper()
    if re.fullmatch(r".[HP].", code):
        raise InputError(
            f"{trace.id}: is a seismometer's channel. If its data are accelerations by now, give them as "
            "Motion(trace.data, dt=trace.stats.delta)."
        )
    for pattern, axis in _CODE_TO_AXIS.items():
        if re.fullmatch(pattern, code):
            return axis
    if not is_alone:
        raise InputError(f"{trace.id}: names no direction. Rotate the stream to Z, N and E.")
    return "x"
