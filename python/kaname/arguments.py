"""Turns a case and its overrides, as a script gives them, into what the program reads."""

import numbers
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from kaname.errors import InputError
from kaname.lib import native

PathLike = str | os.PathLike[str]
Case = PathLike | Mapping[str, Any]

MAX_NESTING = 16


class Communicator(Protocol):
    """One of mpi4py's."""

    def py2f(self) -> int: ...


def plain(value: object, place: str, depth: int = 0) -> object:
    """The value in dicts, lists, bytes, floats and bools."""
    if depth > MAX_NESTING:
        raise InputError(f"{place}: is nested more than {MAX_NESTING} deep. Flatten it.")
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, bool):
        return value
    if isinstance(value, numbers.Real):
        return float(value)
    if isinstance(value, str | os.PathLike):
        return os.fsencode(value)
    if isinstance(value, Mapping):
        return {str(key): plain(item, f"{place}.{key}", depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(item, f"{place}.{k}", depth + 1) for k, item in enumerate(value)]
    raise InputError(f"{place} is {value!r:.60}, but must be a number, a text, a path, a list or a dict.")


def assignments(values: Mapping[str, Any]) -> list[bytes]:
    """Each as it would follow `--set`."""
    return [f"{key}=".encode() + native.value_text(plain(value, key)) for key, value in values.items()]


@dataclass(frozen=True)
class Request:
    """A case, as a file or else as text, and its overrides."""

    file: bytes
    text: bytes
    overrides: list[bytes]

    @staticmethod
    def of(case: Case, overrides: Mapping[str, Any] | None) -> "Request":
        if not isinstance(overrides, Mapping | None):
            raise InputError(f'set is {overrides!r:.60}, but must be a dict, as in {{"time.step": 0.005}}.')
        listed = assignments(overrides or {})
        if isinstance(case, Mapping):
            return Request(b"", native.case_text(plain(case, "case")), listed)
        file = os.fsencode(Path(case))
        return Request(b"./" + file if file.startswith(b"-") else file, b"", listed)

    @property
    def stem(self) -> str:
        return Path(os.fsdecode(self.file)).stem or "case"

    def signature(self, *others: object) -> bytes:
        """What the ranks of one run must agree on."""
        return ascii((self, others)).encode()


def handle_of(comm: Communicator | None) -> int | None:
    if comm is None:
        return None
    if not hasattr(comm, "py2f") or not comm:
        raise InputError(f"comm is {comm!r:.60}, but must be a communicator of mpi4py that holds this rank.")
    return comm.py2f()
