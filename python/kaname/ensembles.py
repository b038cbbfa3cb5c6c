"""Many runs of one case, a predictor that learns from them, and its predictions."""

import contextlib
import csv
import json
import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from kaname import errors, program
from kaname.arguments import Case, PathLike, Request
from kaname.errors import InputError
from kaname.fields import Fields
from kaname.progress import Display, Progress
from kaname.tables import Table, read_table

Members = PathLike | Sequence[Mapping[str, Any]]

_RECORD_COLUMNS = ("x", "y", "z", "file")
_COLUMNS = ("name", *_RECORD_COLUMNS, "units", "scale", "pga", "azimuth", "vs_factor", "earthquake")


class Ensemble:
    """The folder of an ensemble or of a prediction. Each file is read when it is asked for."""

    def __init__(self, folder: PathLike) -> None:
        self.folder = Path(folder).absolute()
        self.report = self.folder / "report.html"
        self.maps = Fields(lambda: self.folder / "maps.h5")
        if not (self.folder / "status.csv").is_file():
            raise InputError(f"{self.folder}: holds no ensemble that has ended, and no prediction.")

    def table(self, name: str) -> Table:
        """One of "members", "statistics", "member_buildings", "buildings" and "status"."""
        table = read_table(self.folder / f"{name}.csv")
        if "in_range" in table:
            table["in_range"] = table["in_range"] == "true"
        return table

    @property
    def members(self) -> Table:
        return self.table("members")

    @property
    def statistics(self) -> Table:
        return self.table("statistics")

    def __repr__(self) -> str:
        return f"<kaname.Ensemble in {self.folder}>"


def ensemble(
    case: Case,
    out: PathLike,
    *,
    members: Members | None = None,
    draw: int | None = None,
    seed: int | None = None,
    set: Mapping[str, Any] | None = None,
    ranks: int = 1,
    launcher: Sequence[str] | None = None,
    group: int | None = None,
    resume: bool = False,
    overwrite: bool = False,
    progress: Progress = True,
) -> Ensemble:
    """Does what `kaname ensemble` does. `members` is a CSV file, or a dict for each of its rows."""
    request = Request.of(case, set)
    arguments: list[str | bytes] = ["ensemble", request.file or "-"]
    arguments += [b"--set=" + override for override in request.overrides]
    with _table_of(members) as table:
        arguments += _options(
            out=Path(out),
            members=table,
            draw=draw,
            seed=seed,
            group=group,
            resume=resume,
            overwrite=overwrite,
        )
        _call(program.launch_words(ranks, launcher), arguments, request.text, progress)
    return Ensemble(out)


def learn(
    runs: Ensemble | PathLike,
    out: PathLike,
    *,
    grid: tuple[int, int, int] | None = None,
    ranks: int | None = None,
    launcher: Sequence[str] | None = None,
    overwrite: bool = False,
) -> dict[str, Any]:
    """Does what `kaname learn` does, and gives its JSON. `ranks` follows `grid`."""
    folder = runs.folder if isinstance(runs, Ensemble) else Path(runs).absolute()
    if grid is not None and len(grid) != 3:
        raise InputError(
            f"grid is {grid!r:.60}, but must be the data, tensor and pipeline ranks, as (1, 2, 1)."
        )
    if ranks is None:
        ranks = 1 if grid is None else grid[0] * grid[1] * grid[2]
    options = _options(out=Path(out), grid=grid and "x".join(map(str, grid)), overwrite=overwrite, json=True)
    lines: list[str] = []
    _call(program.launch_words(ranks, launcher), ["learn", os.fsencode(folder), *options], b"", lines.append)
    figures: dict[str, Any] = json.loads("\n".join(lines))
    return figures


def predict(
    model: PathLike, members: Members, out: PathLike, *, case: PathLike | None = None, overwrite: bool = False
) -> Ensemble:
    """Does what `kaname predict` does."""
    with _table_of(members) as table:
        options = _options(members=table, out=Path(out), case=case and Path(case), overwrite=overwrite)
        _call([], ["predict", os.fsencode(Path(model).absolute()), *options], b"", False)
    return Ensemble(out)


def _options(**values: object) -> list[bytes]:
    given = {name: value for name, value in values.items() if value is not None and value is not False}
    return [
        os.fsencode(f"--{name}" if value is True else f"--{name}={value}") for name, value in given.items()
    ]


def _call(launch: Sequence[str], arguments: Sequence[str | bytes], text: bytes, progress: Progress) -> None:
    display = Display(progress)
    warnings: list[str] = []
    try:
        program.call(launch, arguments, text, display, warnings.extend)
    finally:
        display.close()
        errors.warn(warnings, depth=4)


@contextlib.contextmanager
def _table_of(members: Members | None) -> Iterator[Path | None]:
    if members is None or isinstance(members, str | os.PathLike):
        yield None if members is None else Path(members)
        return
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", prefix="members-", suffix=".csv") as file:
        writer = csv.DictWriter(file, _COLUMNS, lineterminator="\n")
        writer.writeheader()
        for row in members:
            if not isinstance(row, Mapping) or not row.keys() <= {*_COLUMNS}:
                raise InputError(
                    f"a member is {row!r:.100}, but must be a dict with some of {', '.join(_COLUMNS)}."
                )
            writer.writerow(
                {**row, **{key: Path(row[key]).absolute() for key in _RECORD_COLUMNS if row.get(key)}}
            )
        file.flush()
        yield Path(file.name)
