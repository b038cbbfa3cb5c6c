"""Shakes the bundled column with four stiffnesses of its clay, and plots the surface's spectra."""

import matplotlib.pyplot as plt

import kaname

figure, (left, right) = plt.subplots(1, 2, figsize=(10, 4), layout="constrained")
speeds = [120, 150, 200, 280]
peaks = []
for vs in speeds:
    result = kaname.run(
        kaname.CASES / "column.toml", f"results/vs-{vs}", set={"material.clay.vs": vs}, overwrite=True
    )
    kaname.plot.spectra(result, "surface", with_input=vs == speeds[0], label=f"Vs = {vs} m/s", ax=left)
    peaks.append(100 * result.summary["checks"]["strain"]["peak"])

right.plot(speeds, peaks, "o-")
right.set(xlabel="Vs of the clay (m/s)", ylabel="Peak shear strain (%)", ylim=(0, None))
figure.savefig("sweep.png")
