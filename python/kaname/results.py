"""A result folder."""

import json
from pathlib import Path
from typing import Any

from kaname.arguments import PathLike
from kaname.errors import InputError
from kaname.fields import Fields
from kaname.tables import Table, Tables, read_table

FORMAT_VERSION = 1


class Result:
    """The files of a run, as NumPy arrays. Each is read when it is first asked for."""

    def __init__(self, folder: PathLike) -> None:
        self.folder = Path(folder).absolute()
        self._written = self._summary_bytes()
        self._tables: dict[str, Table] = {}
        try:
            self.summary: dict[str, Any] = json.loads(self._written)
            is_newer = self.summary["format_version"] > FORMAT_VERSION
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            raise InputError(
                f"{self.folder}: its summary.json is damaged, or not kaname's: {error}"
            ) from None
        if is_newer:
            raise InputError(
                f"{self.folder}: is of a newer format than this package reads. Use a newer kaname."
            )
        self.fields = Fields(lambda: self.path("fields.h5"))
        self.receivers = self._listed("receivers", "file")
        self.spectra = self._listed("receivers", "spectra")
        self.stresses = self._listed("receivers", "stresses")
        self.sections = self._listed("sections", "file")
        self.racking = self._listed("racking", "file")
        self.profiles = self._listed("profiles", "file")
        self.foundations = self._listed("foundations", "file")

    def table(self, name: str) -> Table:
        """Any CSV file of the run, such as "input", "measures", "buildings" or "energy"."""
        file = name if name.endswith(".csv") else name + ".csv"
        if file not in self._tables:
            self._tables[file] = read_table(self.path(file))
        return self._tables[file]

    def path(self, file: str) -> Path:
        """That of one of the run's files."""
        if self._summary_bytes() != self._written:
            raise InputError(f"{self.folder}: holds another run by now. Give each run its own folder.")
        if (
            Path(file).is_absolute()
            or ".." in Path(file).parts
            or file not in self.summary.get("files", [file])
        ):
            raise InputError(f"{self.folder}: the run wrote no {file}.")
        return self.folder / file

    @property
    def report(self) -> Path:
        return self.folder / "report.html"

    def __repr__(self) -> str:
        return f"<kaname.Result {self.summary.get('status')} in {self.folder}>"

    def _summary_bytes(self) -> bytes:
        try:
            return (self.folder / "summary.json").read_bytes()
        except OSError as error:
            raise InputError(
                f"{self.folder}: holds no run that has ended, as its summary.json cannot be read: "
                f"{error.strerror}. Name a result folder, or wait for its run."
            ) from None

    def _listed(self, kind: str, key: str) -> Tables:
        return Tables({one["name"]: one[key] for one in self.summary.get(kind, []) if key in one}, self.table)


def open(folder: PathLike) -> Result:
    """The results in a folder, of this or an earlier release."""
    return Result(folder)
