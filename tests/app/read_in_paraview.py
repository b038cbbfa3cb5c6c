"""Usage: read_in_paraview.py FOLDER

Prints, as JSON, what each of ParaView's XDMF readers makes of a folder's fields at their last time, and of its mesh.
"""

import json
import sys
from typing import Any

from paraview import servermanager, simple


def describe(reader: Any) -> dict[str, Any]:
    times = list(reader.TimestepValues or [])
    reader.UpdatePipeline(times[-1] if times else 0)
    grid = servermanager.Fetch(reader)
    edges = [
        [grid.GetPoint(edge.GetPointId(n)) for n in range(3)]
        for cell in map(grid.GetCell, range(grid.GetNumberOfCells()))
        for edge in map(cell.GetEdge, range(cell.GetNumberOfEdges()))
        if not cell.IsLinear()
    ]
    totals = servermanager.Fetch(simple.IntegrateVariables(Input=reader)).GetCellData()
    tables = (grid.GetPointData(), grid.GetCellData())
    arrays = [data.GetArray(k) for data in tables for k in range(data.GetNumberOfArrays())]
    return {
        "times": times,
        "cell_types": sorted({grid.GetCellType(c) for c in range(grid.GetNumberOfCells())}),
        "off_edge": max((abs(a[c] + b[c] - 2 * mid[c]) for a, b, mid in edges for c in range(3)), default=0),
        "size": (totals.GetArray("Volume") or totals.GetArray("Area")).GetValue(0),
        "greatest": {array.GetName(): array.GetMaxNorm() for array in arrays},
        "components": {array.GetName(): array.GetNumberOfComponents() for array in arrays},
    }


def main() -> None:
    found = {}
    for name in ("fields", "surface", "m & n"):
        path = f"{sys.argv[1]}/{name}.xdmf"
        readers = (simple.XDMFReader(FileNames=[path]), simple.Xdmf3ReaderS(FileName=[path]))
        found[name] = [describe(reader) for reader in readers]
    print(json.dumps(found))


if __name__ == "__main__":
    main()
