"""The CSV files that kaname writes."""

import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kaname.lib import native

Table = dict[str, NDArray[Any]]
"""Columns by their names. An empty cell is NaN."""


def read_table(path: Path) -> Table:
    return {
        name: np.array(column, dtype=str) if isinstance(column, list) else np.frombuffer(column)
        for name, column in native.read_table(os.fsencode(path)).items()
    }


class Tables(Mapping[str, Table]):
    """A table for each name, which is read when it is first asked for."""

    def __init__(self, name_to_file: Mapping[str, str], read: Callable[[str], Table]) -> None:
        self._name_to_file = name_to_file
        self._read = read

    def __getitem__(self, name: str) -> Table:
        if name not in self._name_to_file:
            raise KeyError(f"{name!r} is none of {list(self._name_to_file)!r:.500}")
        return self._read(self._name_to_file[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._name_to_file)

    def __len__(self) -> int:
        return len(self._name_to_file)

    def __repr__(self) -> str:
        return f"Tables({list(self._name_to_file)})"
