#!/usr/bin/env python3
"""Writes the invented streets, city model and terrain of the cases beside this file."""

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
            "properties": {
                "id": name,
                "building": "yes",
                "building:levels": storeys,
                "structure": "wood" if storeys < 3 else dice.choice(["reinforced concrete", "steel"]),
                "year": dice.randint(1925, 2020) if storeys < 11 else 1994,
            },
            "geometry": {
                "type": "Polygon",
                "coordinates": [[in_degrees(*p) for p in ring] for ring in rings],
            },
        }
        for name, rings, storeys in plots
    ]
    return '{"type": "FeatureCollection", "features": [\n' + ",\n".join(map(json.dumps, features)) + "\n]}\n"


def city_model() -> str:
    """Three buildings in the form of PLATEAU's files: latitude first, and 9999 for what is not known."""
    members = []
    for name, ring, height, storeys, basements, year, structure in (
        ("offices", rectangle(-20, 10, 20, 40), 44.8, 12, 2, 1994, 604),
        ("flats", rectangle(-50, -30, -10, -14), 18.1, 6, 0, 1975, 603),
        ("hall", rectangle(10, -40, 44, -14), 11.5, 9999, 9999, 1, 611),
    ):
        corners = " ".join("{1} {0} 0".format(*in_degrees(*corner)) for corner in ring)
        members.append(f"""<cityObjectMember><bldg:Building gml:id="{name}">
  <bldg:yearOfConstruction>{year:04}</bldg:yearOfConstruction>
  <bldg:measuredHeight uom="m">{height}</bldg:measuredHeight>
  <bldg:storeysAboveGround>{storeys}</bldg:storeysAboveGround>
  <bldg:storeysBelowGround>{basements}</bldg:storeysBelowGround>
  <bldg:lod0RoofEdge><gml:MultiSurface><gml:surfaceMember><gml:Polygon><gml:exterior><gml:LinearRing>
    <gml:posList>{corners}</gml:posList>
  </gml:LinearRing></gml:exterior></gml:Polygon></gml:surfaceMember></gml:MultiSurface></bldg:lod0RoofEdge>
  <uro:buildingDetailAttribute><uro:BuildingDetailAttribute>
    <uro:buildingStructureType>{structure}</uro:buildingStructureType>
  </uro:BuildingDetailAttribute></uro:buildingDetailAttribute>
</bldg:Building></cityObjectMember>""")
    start = """<?xml version="1.0" encoding="UTF-8"?>
<CityModel xmlns="http://www.opengis.net/citygml/2.0" xmlns:gml="http://www.opengis.net/gml"
  xmlns:bldg="http://www.opengis.net/citygml/building/2.0" xmlns:uro="https://www.geospatial.jp/iur/uro/3.0">
<gml:boundedBy><gml:Envelope srsName="http://www.opengis.net/def/crs/EPSG/0/6697" srsDimension="3">
  <gml:lowerCorner>34.999 134.999 0</gml:lowerCorner><gml:upperCorner>35.001 135.001 45</gml:upperCorner>
</gml:Envelope></gml:boundedBy>"""
    return "\n".join([start, *members, "</CityModel>\n"])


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
    Path(__file__).with_name("blocks.gml").write_text(city_model())
    Path(__file__).with_name("valley.asc").write_text(valley())
