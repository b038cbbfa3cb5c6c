"""Ground-motion files, as the program reads them."""

import os
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kaname import errors
from kaname.arguments import PathLike
from kaname.errors import InputError
from kaname.lib import native


@dataclass(frozen=True)
class Channel:
    """One component, before any offset is removed."""

    name: str
    dt: float
    start: float
    """Of the first sample, in s: since 1970 if the file has a date."""
    samples: NDArray[np.float64]
    """In the file's `unit`."""
    quantity: str
    unit: str
    to_si: float | None
    direction: list[float] | None
    """East, north and up."""
    sensor: str
    depth: float | None

    @property
    def time(self) -> NDArray[np.float64]:
        """From the first sample."""
        return self.dt * np.arange(len(self.samples), dtype=np.float64)

    @property
    def si(self) -> NDArray[np.float64]:
        """The samples in m/s2, m/s or m."""
        if self.to_si is None:
            raise InputError(f"channel '{self.name}' is in no known unit. Scale its samples yourself.")
        return self.to_si * self.samples


@dataclass(frozen=True)
class Record:
    format: str
    channels: list[Channel]


def read_record(path: PathLike) -> Record:
    """Recognises the format by the content."""
    name, channels, warnings = native.read_record(os.fsencode(path))
    errors.warn(warnings)
    for one in channels:
        one["samples"] = np.frombuffer(one["samples"])
    return Record(name, [Channel(**one) for one in channels])
