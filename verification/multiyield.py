"""Shear in two directions, against OpenSees' multi-yield clay: at one point, and in a column."""

from pathlib import Path

import numpy as np

import opensees_clay
from material_point import Springs, iwan, mroz
from plots import Panel, plot
from study import CASES, GRAVITY, Array, Figure, Plane, Study, misfit, response_spectrum

STEP = 0.005
PERIODS = np.geomspace(0.1, 5, 60)


def write_record(study: Study, acceleration: Plane) -> dict[str, Path]:
    """Gives the keys with which the case reads it."""
    time = STEP * np.arange(len(acceleration))
    keys = {}
    for axis, values in (("x", acceleration.real), ("y", acceleration.imag)):
        keys[f"motion.{axis}"] = path = study.out / f"clay-{axis}.csv"
        np.savetxt(
            path, np.column_stack([time, values]), delimiter=",", header="time,acc (m/s2)", comments=""
        )
    return keys


def clay_springs(study: Study) -> Springs:
    at_rest = write_record(study, np.zeros(2, complex))
    return Springs.of(study.soils(CASES / "clay.toml", at_rest)["clay"])


def ricker(time: Array, frequency: float, centre: float) -> Array:
    phase = (np.pi * frequency * (time - centre)) ** 2
    wavelet: Array = (1 - 2 * phase) * np.exp(-phase)
    return wavelet


def hardening(study: Study) -> list[Figure]:
    springs = clay_springs(study)
    time = np.linspace(0, 1.6, 16001)
    x, y = 3e-3 * ricker(time, 1.25, 0.8), 2.4e-3 * ricker(time, 2, 0.65)
    figures, panels = [], []
    for name, strain in (("along a line", x + 0.8j * x), ("on a curve", x + 1j * y)):
        path = (strain - strain[0]).astype(np.complex128)
        theirs, nested, parallel = opensees_clay.point_stress(path), mroz(springs, path), iwan(springs, path)
        figures += [
            Figure(f"{name}: nested surfaces, against OpenSees", misfit(nested, theirs)),
            Figure(f"{name}: parallel springs, against OpenSees", misfit(parallel, theirs)),
        ]
        stresses = {"OpenSees": theirs, "parallel springs": parallel, "nested surfaces": nested}
        curves = {
            label: (100 * path.real, 1e3 * opensees_clay.SHEAR * s.real) for label, s in stresses.items()
        }
        panels.append(Panel(f"strain {name}: stress in x, kPa", "strain in x, %", curves))
    plot("hardening", *panels)
    return figures


def read_pair(study: Study, x: str, y: str, duration: float) -> Plane:
    def read(name: str) -> Array:
        lines = study.file(f"data/motions/peer/{name}.AT2").read_text().splitlines()
        values: Array = GRAVITY * np.array(" ".join(lines[4:]).split(), float)[: round(duration / STEP) + 1]
        return values

    return np.asarray(read(x) + 1j * read(y), np.complex128)


def spectra(acceleration: Plane) -> Array:
    """[x, y][period]."""
    return np.array(
        [response_spectrum(part, STEP, PERIODS) for part in (acceleration.real, acceleration.imag)]
    )


def column(study: Study) -> list[Figure]:
    springs = clay_springs(study)
    weak = read_pair(study, "RSN813_LOMAP_YBI000", "RSN813_LOMAP_YBI090", 18)
    strong = read_pair(study, "RSN763_LOMAP_GIL067", "RSN763_LOMAP_GIL337", 12)
    line = (0.8 + 0.6j) * strong.real.astype(np.complex128)
    figures, panels = [], []
    for name, outcrop in (("Gilroy along a line", line), ("Yerba Buena", weak), ("Gilroy", strong)):
        keys = {**write_record(study, outcrop), "time.duration": STEP * (len(outcrop) - 1)}
        surface = study.run("clay", name.lower().replace(" ", "-"), keys)["surface"]
        own = spectra(np.asarray(surface["ax"] + 1j * surface["ay"], np.complex128))
        peak = np.abs(outcrop).max() / GRAVITY
        curves: dict[str, tuple[Array, Array]] = {}
        for rule, parallel in [("nested", None), ("in parallel", springs)][: 1 if outcrop is line else 2]:
            theirs = spectra(opensees_clay.surface_acceleration(outcrop, STEP, parallel))
            worst = np.abs(own / theirs - 1).max()
            what = f"{name}, {peak:.2f} g; clay {rule} ({100 * worst:.0f} % at the worst period)"
            figures.append(Figure(what, misfit(own, theirs), 0.05))
            curves = {f"OpenSees, {rule}": (PERIODS, theirs[0]), "kaname": (PERIODS, own[0]), **curves}
        panels.append(Panel(f"{name}: spectrum in x, m/s2", "period, s", curves, True))
    plot("opensees", *panels)
    return figures
