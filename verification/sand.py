"""A column of sand that liquefies, against PM4Sand."""

import json

import numpy as np

from opensees_sand import SIDE, shake
from plots import Panel, plot
from study import CASES, Array, Figure, Study, read_table, response_spectrum

PERIODS = np.geomspace(0.1, 3, 25)
RECORDS = {
    "Yerba Buena 90": "RSN813_LOMAP_YBI090",
    "Yerba Buena 0": "RSN813_LOMAP_YBI000",
    "Nishi-Akashi": "NIS090",
    "Treasure Island 90": "RSN808_LOMAP_TRI090",
    "Treasure Island 0": "RSN808_LOMAP_TRI000",
    "Gilroy 337": "RSN763_LOMAP_GIL337",
    "Kobe JMA 0": "RSN1106_KOBE_KJM000",
    "Kobe JMA 90": "RSN1106_KOBE_KJM090",
}
# The record, its factor, the relative density in per cent, and any aim.
FITTED = [
    ("Yerba Buena 90", 1, 55, 0.13),
    ("Nishi-Akashi", 0.4, 55, 0.17),
    ("Treasure Island 90", 1, 55, None),
    ("Treasure Island 0", 2, 55, None),
    ("Gilroy 337", 1, 55, None),
    ("Kobe JMA 0", 0.3, 55, None),
    ("Kobe JMA 90", 0.4, 55, None),
    ("Nishi-Akashi", 0.3, 35, None),
    ("Nishi-Akashi", 1, 75, None),
]
UNSEEN = [
    ("Nishi-Akashi", 0.3, 55, None),
    ("Gilroy 337", 0.5, 55, None),
    ("Treasure Island 0", 1, 55, None),
    ("Yerba Buena 0", 6, 55, None),
    ("Kobe JMA 0", 0.2, 35, None),
    ("Yerba Buena 90", 4, 75, None),
]


def smooth_spectrum(acceleration: Array, step: float) -> Array:
    """After a Butterworth filter of four poles at 10 Hz, run both ways."""
    length = 2 * len(acceleration)
    gain = 1 / (1 + (np.fft.rfftfreq(length, step) / 10) ** 8)
    return response_spectrum(np.fft.irfft(np.fft.rfft(acceleration, length) * gain), step, PERIODS)


def compare(study: Study, name: str, factor: float, density: int) -> tuple[str, float, list[Panel]]:
    log = study.out / "sand.csv"
    log.write_text((CASES / "sand.csv").read_text().replace(",55\n", f",{density}\n"))
    record = study.file(f"data/motions/peer/{RECORDS[name]}.AT2")
    variant = f"{RECORDS[name]}-{factor}-{density}"
    keys = {"motion.x": record, "motion.scale": factor, "ground.profile": log}
    surface = study.run("sand", variant, keys)["surface"]
    folder, step = study.out / f"sand-{variant}", surface["time"][1]
    profile = read_table(folder / "profiles/middle.csv")
    sand = {key: values[profile["depth"] > 2] for key, values in profile.items()}
    settlement = json.loads((folder / "summary.json").read_text())["receivers"][0]["settlement"]

    theirs = shake(read_table(folder / "input.csv")["vx"], step, density)
    compaction = 1.5 * np.exp(-0.025 * density) * np.minimum(theirs.strains, 0.08)
    got, expected = (smooth_spectrum(a, step) for a in (surface["ax"], theirs.acceleration))
    what = (
        f"{name} x {factor:g}, {density} %: "
        f"ru {sand['peak_ru'].mean():.2f} ({theirs.ratios.mean():.2f}), "
        f"{100 * sand['peak_strain'].max():.2f} ({100 * theirs.strains.max():.2f}) %, "
        f"{1e3 * settlement:.0f} ({1e3 * SIDE * compaction.sum():.0f}) mm"
    )
    depths = 10 - SIDE * (np.arange(len(theirs.ratios)) + 0.5)
    spectra = {"PM4Sand": (PERIODS, expected), "kaname": (PERIODS, got)}
    ratios = {"PM4Sand": (depths, theirs.ratios), "kaname": (sand["depth"], sand["peak_ru"])}
    panels = [
        Panel("Response spectrum, m/s2", "period, s", spectra, True),
        Panel("Peak ru", "depth, m", ratios),
    ]
    return what, float(np.sqrt(np.mean(np.log(got / expected) ** 2))), panels


def column(study: Study) -> list[Figure]:
    figures = []
    for run in FITTED + UNSEEN:
        what, misfit, panels = compare(study, *run[:3])
        figures.append(Figure(what if run in FITTED else f"*unseen:* {what}", misfit, run[3]))
        if run == FITTED[1]:
            plot("sand", *panels)
    return figures
