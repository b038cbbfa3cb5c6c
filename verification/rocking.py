"""A block's rocking on coarse and fine meshes. Locking would make the coarse worse as the soil saturates."""

from plots import Panel, plot
from study import Array, Figure, Study, misfit

WIDTH = 8.0
SIZES = (1, 2, 4)


def rotation(study: Study, poisson: float, size: int) -> tuple[Array, Array]:
    """Time, and milliradians."""
    keys = {"material.clay.poisson": poisson, "mesh.size": size}
    motion = study.run("rocking", f"{poisson}-{size}", keys, large=size == SIZES[0])
    return motion["toe"]["time"], 1e3 * (motion["heel"]["uz"] - motion["toe"]["uz"]) / WIDTH


def rocking(study: Study) -> list[Figure]:
    figures, panels = [], []
    for poisson in (0.3, 0.495):
        curves = {size: rotation(study, poisson, size) for size in SIZES}
        fine = curves[SIZES[0]][1]
        for size in SIZES[1:]:
            what = f"Poisson {poisson}, cells of {size} m"
            figures += [
                Figure(f"{what}: peak rotation", float(abs(curves[size][1].max() / fine.max() - 1))),
                Figure(f"{what}: its history", misfit(curves[size][1], fine)),
            ]
        labelled = {f"cells of {size} m": curve for size, curve in curves.items()}
        panels.append(Panel(f"Poisson {poisson}: rotation, mrad", "time, s", labelled))
    plot("rocking", *panels)
    return figures
