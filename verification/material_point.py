"""Two hardening rules on one backbone, for shear on horizontal planes. Stresses are over G0."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from study import Array, Plane


@dataclass(frozen=True)
class Springs:
    shares: Array
    strains: Array

    @staticmethod
    def of(soil: Any) -> "Springs":
        """From a soil in the report of `kaname check`."""
        return Springs(np.array(soil["spring_shares"]), np.array(soil["spring_strains"]))

    def slopes(self) -> Array:
        """Of the backbone, after each corner."""
        return 1 - np.cumsum(self.shares)

    def stresses(self) -> Array:
        """At the corners."""
        stresses: Array = np.cumsum(self.shares * self.strains) + self.slopes() * self.strains
        return stresses


def iwan(springs: Springs, path: Plane) -> Plane:
    """Springs in parallel, each of which slips along its own elastic strain."""
    elastic = np.zeros(len(springs.shares), complex)
    stresses = [0j]
    for increment in np.diff(path):
        elastic += increment
        elastic *= springs.strains / np.maximum(np.abs(elastic), springs.strains)
        stresses.append(springs.shares @ elastic)
    total: Plane = np.array(stresses) + springs.slopes()[-1] * path
    return total


def mroz(springs: Springs, path: Plane) -> Plane:
    """Nested circles, of which the outermost that the stress touches yields. Explicit: needs short steps."""
    radii, slopes = springs.stresses(), springs.slopes()
    centres = np.zeros(len(radii), complex)
    last, active, stress, stresses = len(radii) - 1, -1, 0j, [0j]

    def normal(circle: int) -> complex:
        return complex((stress - centres[circle]) / abs(stress - centres[circle]))

    def along(vector: complex) -> float:
        return (vector * normal(active).conjugate()).real

    for increment in np.diff(path):
        if active >= 0 and along(increment) < 0:
            active = -1
        stress += increment - ((1 - slopes[active]) * along(increment) * normal(active) if active >= 0 else 0)
        while active < last and abs(stress - centres[active + 1]) >= radii[active + 1]:
            active += 1
            stress = centres[active] + radii[active] * normal(active)
        if active == last:
            stress = radii[last] * normal(last)
        elif active >= 0:
            # The circle moves towards the point of the next one that has the same normal.
            aim = centres[active + 1] - centres[active] + (radii[active + 1] - radii[active]) * normal(active)
            centres[active] += aim * (abs(stress - centres[active]) - radii[active]) / along(aim)
        if active > 0:
            centres[:active] = stress - radii[:active] * normal(active)
        stresses.append(stress)
    return np.array(stresses)
