"""Flat ground under recorded motions: DEEPSOIL's linear layer, and a KiK-net borehole."""

from pathlib import Path

import numpy as np

from plots import Panel, plot
from study import GRAVITY, Array, Figure, Study, misfit, response_spectrum


def deepsoil(study: Study) -> list[Figure]:
    series = study.reference("deepsoil-linear-layer/time_series.csv")
    spectra = study.reference("deepsoil-linear-layer/spectra.csv")
    record = study.file("data/motions/text/ChiChi.txt")
    time, outcrop = series["t_s"], series["outcrop_accel_g"]
    shown = np.abs(time - time[np.abs(outcrop).argmax()]) < 1.5
    figures, panels = [], []
    for case, damping, aim in (("A", 0.0, 0.02), ("B", 0.05, 0.03)):
        motion = study.run("deepsoil", case, {"motion.x": record, "material.soil.damping": damping})
        got, expected = motion["surface"]["ax"] / GRAVITY, series[f"{case}_surface_accel_g"]
        spectrum = response_spectrum(got, time[1], spectra["period_s"])
        figures += [
            Figure(f"{case}: surface acceleration", misfit(got, expected), aim),
            Figure(f"{case}: its response spectrum", misfit(spectrum, spectra[f"{case}_surface_psa_g"])),
            Figure(f"{case}: for scale, the outcrop's acceleration in its place", misfit(outcrop, expected)),
        ]
        curves = {"DEEPSOIL": (time[shown], expected[shown]), "kaname": (time[shown], got[shown])}
        panels.append(Panel(f"{case}: surface acceleration, g", "time, s", curves))
    plot("deepsoil", *panels)
    return figures


def write_fksh14_log(study: Study) -> Path:
    """Gives the site's files the headers that they lack. Material 0 is the half-space."""
    curves = np.loadtxt(study.file("data/profiles/curve_FKSH14.txt"))
    lines = ["thickness (m),Vs (m/s),damping,density (kg/m3),model,curve"]
    for *values, material in np.loadtxt(study.file("data/profiles/profile_FKSH14.txt")):
        soil = "elastic,"
        if material > 0:
            path, first = study.out / f"fksh14-{material:g}.csv", 4 * (int(material) - 1)
            np.savetxt(path, curves[:, first : first + 2], "%g", ",", header="strain (%),G/G0", comments="")
            soil = f"table,{path.name}"
        lines.append(",".join([*map(str, values), soil]))
    log = study.out / "fksh14.csv"
    log.write_text("\n".join(lines) + "\n")
    return log


def resolved(trace: Array, step: float) -> Array:
    """Without what lies above the 10 Hz that the case's mesh and step resolve."""
    gain = 1 / (1 + (np.fft.rfftfreq(len(trace), step) / 10) ** 16)
    return np.fft.irfft(gain * np.fft.rfft(trace), len(trace))


def fksh14(study: Study) -> list[Figure]:
    borehole, surface = (study.file(f"data/motions/text/FKSH141103111446.SH{n}.txt") for n in (1, 2))
    periods = np.geomspace(0.1, 5, 60)
    motion = study.run("fksh14", "table", {"motion.x": borehole, "ground.profile": write_fksh14_log(study)})
    time, got = motion["surface"]["time"], motion["surface"]["ax"]
    step = time[1] - time[0]
    # The files' first sample is time zero of the run.
    below, recorded = (
        np.loadtxt(path)[np.rint(time / step).astype(int), 1] / 100 for path in (borehole, surface)
    )
    traces = {
        "recorded": resolved(recorded, step),
        "kaname": resolved(got, step),
        "borehole": resolved(below, step),
    }
    spectra = {name: response_spectrum(trace, step, periods) for name, trace in traces.items()}
    shown = np.abs(time - time[np.abs(recorded).argmax()]) < 4
    plot(
        "fksh14",
        Panel(
            "surface acceleration, m/s2", "time, s", {n: (time, traces[n]) for n in ("recorded", "kaname")}
        ),
        Panel(
            "around its peak", "time, s", {n: (time[shown], traces[n][shown]) for n in ("recorded", "kaname")}
        ),
        Panel("response spectrum, m/s2", "period, s", {n: (periods, s) for n, s in spectra.items()}, True),
    )
    peak, recorded_peak = (np.abs(traces[name]).max() for name in ("kaname", "recorded"))
    return [
        Figure("surface acceleration", misfit(traces["kaname"], traces["recorded"])),
        Figure(f"its peak, {peak:.2f} against {recorded_peak:.2f} m/s2", abs(peak / recorded_peak - 1)),
        Figure("response spectrum, 0.1 to 5 s", misfit(spectra["kaname"], spectra["recorded"])),
        Figure(
            "for scale, the borehole's spectrum in its place",
            misfit(spectra["borehole"], spectra["recorded"]),
        ),
        Figure("what the filter takes from kaname's acceleration", misfit(traces["kaname"], got)),
        Figure("what it takes from the recorded one", misfit(traces["recorded"], recorded)),
    ]
