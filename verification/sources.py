"""Point sources in 3D: Lamb's problem, and SCEC's layer over a half-space."""

import numpy as np

from plots import Panel, plot
from study import Array, Figure, Study, misfit


def compare(
    source: str, quantity: str, expected: tuple[Array, Array], got: tuple[Array, Array], aim: float | None
) -> tuple[Figure, Panel]:
    """At the reference's times, up to the run's end. Before its start, the model is at rest."""
    time, values = (column[expected[0] <= got[0][-1]] for column in expected)
    figure = Figure(quantity.partition(",")[0], misfit(np.interp(time, *got), values), aim)
    return figure, Panel(quantity, "time, s", {source: (time, values), "kaname": got})


def lamb(study: Study) -> list[Figure]:
    expected = study.reference("lamb-sw4/si_r1km.csv")
    time, up = expected["t_s"], expected["up_m"]
    whole = study.run(
        "lamb", "1km", {"mesh.file": study.mesh("lamb"), "time.duration": time[-1]}, large=True
    )["r1km"]
    got = {name: values[whole["time"] <= 6] for name, values in whole.items()}
    results = [
        compare("SW4", "vertical displacement to 6 s, m", (time, up), (got["time"], got["uz"]), 0.03),
        compare(
            "SW4",
            "radial displacement to 6 s, m",
            (time, expected["radial_m"]),
            (got["time"], got["ux"]),
            None,
        ),
        compare("SW4", "vertical to 15 s with echoes, m", (time, up), (whole["time"], whole["uz"]), None),
    ]
    plot("lamb", *(panel for _, panel in results))
    return [figure for figure, _ in results]


def loh1(study: Study) -> list[Figure]:
    expected = study.reference("scec-loh1/r10_velocity_gauss_0.25.csv")
    got = study.run("loh1", "r10", {"mesh.file": study.mesh("loh1")}, large=True)["r10"]
    results = [
        compare(
            "PROSE", f"{name} velocity, m/s", (expected["t_s"], expected[column]), (got["time"], own), aim
        )
        for name, column, own, aim in (
            ("transverse", "transverse_m_s", 0.6 * got["vy"] - 0.8 * got["vx"], 0.1),
            ("vertical", "up_m_s", got["vz"], 0.1),
            ("radial", "radial_m_s", 0.6 * got["vx"] + 0.8 * got["vy"], None),
        )
    ]
    plot("loh1", *(panel for _, panel in results))
    return [figure for figure, _ in results]
