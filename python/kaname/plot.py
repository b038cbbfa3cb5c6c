"""Ready plots, with Matplotlib. Each draws into `ax`, or else into a new figure, and gives the axes."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Literal, TypeVar

import numpy as np

from kaname.errors import InputError, import_extra
from kaname.results import Result
from kaname.tables import Table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

T = TypeVar("T")
Names = str | Sequence[str] | None

_QUANTITIES = {"acceleration": ("a", "m/s²"), "velocity": ("v", "m/s"), "displacement": ("u", "m")}
_MEASURES = {
    "pga": "Peak acceleration (m/s²)",
    "pgv": "Peak velocity (m/s)",
    "jma_intensity": "JMA seismic intensity",
}


def histories(
    result: Result,
    receivers: Names = None,
    *,
    quantity: Literal["acceleration", "velocity", "displacement"] = "acceleration",
    component: Literal["x", "y", "z"] = "x",
    label: str | None = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """The motion of some receivers, or of all."""
    letter, unit = _chosen(_QUANTITIES, quantity, "quantity")
    lines = {
        name: (table["time"], table[letter + component])
        for name, table in _tables(result.receivers, receivers, label).items()
    }
    ax = _axes(ax, "Time (s)", f"{quantity.capitalize()} along {component} ({unit})")
    for name, (times, values) in lines.items():
        ax.plot(times, values, label=name, linewidth=1)
    return _with_legend(ax)


def spectra(
    result: Result,
    receivers: Names = None,
    *,
    component: Literal["x", "y", "z", "rotd50"] = "rotd50",
    with_input: bool = True,
    label: str | None = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Response spectra at 5 % damping, beside that of the input."""
    tables = _tables(result.spectra, receivers, label)
    ax = _axes(ax, "Period (s)", f"Spectral acceleration, {component} (m/s²)")
    if with_input and "input" in result.summary:
        given = result.table("input_spectra")
        ax.plot(given["period"], given[component], "--", color="0.5", label="input")
    for name, table in tables.items():
        ax.plot(table["period"], _chosen(table, component, "component"), label=name)
    ax.set_xscale("log")
    return _with_legend(ax)


def map(
    result: Result, measure: Literal["pga", "pgv", "jma_intensity"] = "pgv", *, ax: "Axes | None" = None
) -> "Axes":
    """A peak of the ground from above, with the buildings of a map in grey and the receivers as triangles."""
    title = _chosen(_MEASURES, measure, "measure")
    fields = result.fields
    at, faces, values = fields["surface/coordinates"], fields["surface/faces"], fields["surface/" + measure]
    normals = np.cross(at[faces[:, 1]] - at[faces[:, 0]], at[faces[:, 2]] - at[faces[:, 0]])
    faces_up = normals[:, 2] > 0.1 * np.linalg.norm(normals, axis=1)
    is_building = np.array([name.startswith("building") for name in fields["material_names"]])
    is_built = is_building[fields["surface/material"]]
    ground = faces[faces_up & ~is_built]
    ground = ground[np.argsort(at[ground, 2].mean(axis=1))]  # What lies higher covers a cavity's floor.
    triangles = ground[:, [0, 3, 5, 3, 1, 4, 5, 4, 2, 3, 4, 5]].reshape(-1, 3)
    shown = values[triangles]
    ax = _axes(ax, "x, east (m)", "y, north (m)")
    colours = ax.tripcolor(at[:, 0], at[:, 1], values, triangles=triangles, shading="gouraud", cmap="YlOrRd")
    colours.set_clim(min(shown.min(), 0.8 * shown.max()), shown.max())
    roofs = at[faces[faces_up & is_built, :3], :2]
    polygons = import_extra("matplotlib.collections", "plot").PolyCollection
    ax.add_collection(polygons(roofs, facecolors="0.8", edgecolors="0.8", linewidths=0.3))
    for receiver in result.summary["receivers"]:
        ax.plot(*receiver["at"][:2], "k^", markersize=4)
    ax.figure.colorbar(colours, ax=ax, label=title)
    ax.set(aspect="equal", xlim=(at[:, 0].min(), at[:, 0].max()), ylim=(at[:, 1].min(), at[:, 1].max()))
    return ax


def _chosen(choices: Mapping[str, T], name: str, what: str) -> T:
    if name not in choices:
        raise InputError(f"{what} is {name!r}, but must be one of {', '.join(choices):.500}.")
    return choices[name]


def _tables(tables: Mapping[str, Table], names: Names, label: str | None) -> dict[str, Table]:
    """By their names in the legend."""
    listed = [names] if isinstance(names, str) else list(tables if names is None else names)
    shown = (
        listed if label is None else [label] if len(listed) == 1 else [f"{label}, {one}" for one in listed]
    )
    return {text: _chosen(tables, name, "the name") for text, name in zip(shown, listed, strict=True)}


def _axes(ax: "Axes | None", x: str, y: str) -> "Axes":
    made: Axes = ax or import_extra("matplotlib.pyplot", "plot").subplots(layout="constrained")[1]
    made.set(xlabel=x, ylabel=y)
    return made


def _with_legend(ax: "Axes") -> "Axes":
    if ax.get_legend_handles_labels()[0]:
        for text in ax.legend().get_texts():
            text.set_parse_math(False)  # A name stays text.
    return ax
