#!/usr/bin/env python3
"""Writes district.geojson, an invented street plan, and valley.asc, invented terrain, beside this file."""

import json
import math
import random
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

Ring = list[tuple[float, float]]

CENTRE = (135.0, 35.0)
TURN = math.radians(12)


def rectangle(x0: float, y0: float, x1: float, y1: float) -> Ring:
    return [(x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0, y0)]


def in_degrees(x: float, y: float) -> tuple[float, float]:
    east = x * math.cos(TURN) - y * math.sin(TURN)
    north = x * math.sin(TURN) + y * math.cos(TURN)
    return round(CENTRE[0] + east / 91288, 7), round(CENTRE[1] + north / 110941, 7)


def terrace(x: float, y: float, dice: random.Random) -> Iterator[tuple[list[Ring], int]]:
    """Two rows of houses that share their walls, in a block of 48 by 40 m."""
    for front, inwards in ((y, 1), (y + 40, -1)):
        walls = [x, x + dice.uniform(13, 19), x + dice.uniform(29, 35), x + 48]
        for left, right in pairwise(walls):
            low, high = sorted((front, front + inwards * dice.uniform(13, 18)))
            yield [rectangle(left, low, right, high)], dice.randint(2, 10)


def district() -> str:
    """An avenue between two rows of three blocks."""
    dice = random.Random(3)
    plots = [
        ("tower", [rectangle(-16, 22, 16, 52)], 20),
        ("court", [rectangle(-24, -56, 24, -16), rectangle(-11, -43, 11, -29)[::-1]], 5),
    ]
    for x, y in ((-82, 16), (34, 16), (-82, -56), (34, -56)):
        for rings, storeys in terrace(x, y, dice):
            plots.append((f"house {len(plots) - 1}", rings, storeys))
    features = [
        {
            "type": "Feature",
            "properties": {"id": name, "building": "yes", "building:levels": storeys},
            "geometry": {
                "type": "Polygon",
                "coordinates": [[in_degrees(*p) for p in ring] for ring in rings],
            },
        }
        for name, rings, storeys in plots
    ]
    return '{"type": "FeatureCollection", "features": [\n' + ",\n".join(map(json.dumps, features)) + "\n]}\n"


def valley() -> str:
    """A winding floor between two ridges, on 40 by 30 cells of 10 m."""

    def height(x: float, y: float) -> float:
        across = abs(x - 200 - 20 * math.sin(y / 60))
        rise = min(max((across - 60) / 120, 0), 1)
        return 100 + y / 100 + (36 + 8 * math.cos(y / 45)) * rise**2 * (3 - 2 * rise)

    rows = (" ".join(f"{height(x, y):.1f}" for x in range(5, 400, 10)) for y in range(295, 0, -10))
    return "ncols 40\nnrows 30\nxllcorner 0\nyllcorner 0\ncellsize 10\n" + "\n".join(rows) + "\n"


if __name__ == "__main__":
    Path(__file__).with_name("district.geojson").write_text(district())
    Path(__file__).with_name("valley.asc").write_text(valley())
