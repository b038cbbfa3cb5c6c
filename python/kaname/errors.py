"""What kaname raises and warns of."""

import importlib
import warnings
from collections.abc import Iterable
from types import ModuleType


class Error(Exception):
    """Its message has the place, the value and a remedy."""


class InputError(Error, ValueError):
    """A case, a file or an argument is at fault."""


class SolutionError(Error):
    """A step found no equilibrium."""


class OutputError(Error):
    """Results cannot be written, or the machine lacks something."""


class Stopped(Error):
    """A signal stopped the run at a checkpoint."""


class CaseWarning(UserWarning):
    """What the command prints as a warning."""


def kind_of(status: int) -> type[Error]:
    """The error that goes with an exit status of the program."""
    return {2: InputError, 3: SolutionError, 4: Stopped}.get(status, OutputError)


def warn(texts: Iterable[str], depth: int = 3) -> None:
    """By default, warns at the line that called the caller."""
    for text in texts:
        warnings.warn(text, CaseWarning, stacklevel=depth)


def import_extra(module: str, extra: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise ImportError(
            f"This needs {error.name}, of kaname's extra '{extra}'. Run: pip install {error.name}"
        ) from error
