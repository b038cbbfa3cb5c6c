"""Loads the extension, and names the package of a system library that it lacks."""

import importlib
import re

_LIBRARY_TO_PACKAGE = {
    "libmpi": "libopenmpi-dev",
    "libopen-": "libopenmpi-dev",
    "libhdf5": "libhdf5-openmpi-dev",
    "libtrilinos": "libtrilinos-kokkos-dev",
    "libkokkos": "libtrilinos-kokkos-dev",
    "libmetis": "libmetis-dev",
    "libfmt": "libfmt-dev",
    "libtomlplusplus": "libtomlplusplus-dev",
    "libmseed": "libmseed-dev",
    "libpng": "libpng-dev",
}

try:
    importlib.import_module(".native", __name__)
except ImportError as error:
    _missing = re.match(r"(lib\S+): cannot open shared object file", str(error))
    if _missing is None:
        raise
    _packages = [package for start, package in _LIBRARY_TO_PACKAGE.items() if _missing[1].startswith(start)]
    _remedy = f"On Debian, run: sudo apt install {_packages[0]}" if _packages else "Install its package"
    raise ImportError(
        f"kaname needs the system library {_missing[1]}, which is missing. {_remedy}\n"
        "On a cluster, load the modules that kaname was built with. If this system has another version of "
        "the library, install kaname from its source."
    ) from None
