"""A run's fields.h5, or an ensemble's maps.h5."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kaname.errors import InputError

FORMAT_VERSION = 1


class Fields(Mapping[str, NDArray[Any]]):
    """Datasets by their names in the manual, such as "surface/pgv". The file is open only as one is read."""

    def __init__(self, find_file: Callable[[], Path]) -> None:
        self._find_file = find_file

    def _open(self) -> Any:
        import h5py  # Here, as the command has no use for it.

        path = self._find_file()
        try:
            file = h5py.File(path, "r", locking=False)
        except OSError as error:
            raise InputError(f"{path}: cannot be read: {error}") from None
        if np.max(file.attrs.get("format_version", 0)) > FORMAT_VERSION:
            file.close()
            raise InputError(f"{path}: is of a newer format than this package reads. Use a newer kaname.")
        return file

    def __getitem__(self, name: str) -> NDArray[Any]:
        with self._open() as file:
            dataset = file.get(name)
            if not hasattr(dataset, "dtype"):
                raise KeyError(name)
            return np.array(
                dataset.asstr(errors="replace")[()] if dataset.dtype.kind in "SO" else dataset[()]
            )

    def __iter__(self) -> Iterator[str]:
        names: list[str] = []
        with self._open() as file:
            file.visititems(lambda name, item: names.append(name) if hasattr(item, "dtype") else None)
        return iter(names)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def times(self, surface: bool = False) -> NDArray[np.float64]:
        """Of the snapshots 0, 1 and so on, of the model or of its surface."""
        with self._open() as file:
            group = file.get("surface/snapshots" if surface else "snapshots", {})
            return np.array(
                [np.max(group[str(k)].attrs["time"]) for k in range(len(group))], dtype=np.float64
            )
