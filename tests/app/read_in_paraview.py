"""Usage: read_in_paraview.py FOLDER

Prints, as JSON, what each of ParaView's XDMF readers makes of a result folder's fields at their last time.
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
    ]
    totals = servermanager.Fetch(simple.IntegrateVariables(Input=reader)).GetCellData()
    return {
        "times": times,
        "cell_types": sorted({grid.GetCellType(c) for c in range(grid.GetNumberOfCells())}),
        "off_edge": max(abs(a[c] + b[c] - 2 * middle[c]) for a, b, middle in edges for c in range(3)),
        "size": (totals.GetArray("Volume") or totals.GetArray("Area")).GetValue(0),
        "greatest": {
            data.GetArrayName(k): data.GetArray(k).GetMaxNorm()
            for data in (grid.GetPointData(), grid.GetCellData())
            for k in range(data.GetNumberOfArrays())
        },
    }


def main() -> None:
    found = {}
    for name in ("fields", "surface"):
        path = f"{sys.argv[1]}/{name}.xdmf"
        readers = (simple.XDMFReader(FileNames=[path]), simple.Xdmf3ReaderS(FileName=[path]))
        found[name] = [describe(reader) for reader in readers]
    print(json.dumps(found))


if __name__ == "__main__":
    main()
