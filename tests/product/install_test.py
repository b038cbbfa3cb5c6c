"""Makes the Debian packages from the existing build, unpacks them elsewhere, and uses what is in them."""

import json
import re
import unittest

from support import BUILD, SOURCE, STAND_INS, InFolder


class Packages(InFolder):
    def test_the_program_and_the_library_work_from_their_packages(self) -> None:
        # Compression would take most of the time.
        self.call(
            "cpack", "--config", BUILD / "CPackConfig.cmake", "-D", "CPACK_DEBIAN_COMPRESSION_TYPE=none"
        )
        (program,) = self.folder.glob("kaname_*.deb")
        (library,) = self.folder.glob("kaname-dev_*.deb")
        depends = self.call("dpkg-deb", "--field", program, "Depends")
        for package in ("openmpi-bin", "libhdf5-openmpi", "libmetis", "libpng", "kokkos"):
            self.assertIn(package, depends)
        self.assertIn("kaname (= ", self.call("dpkg-deb", "--field", library, "Depends"))

        self.call("dpkg-deb", "--extract", program, "root")
        self.use_program()
        self.call("dpkg-deb", "--extract", library, "root")
        self.use_library()

    def use_program(self) -> None:
        kaname = self.folder / "root/usr/bin/kaname"
        self.assertNotIn(str(BUILD), self.call("ldd", kaname))
        for built in [*BUILD.glob("bin/*"), *BUILD.glob("lib/kaname/*.so")]:
            self.assertTrue((self.folder / "root/usr" / built.relative_to(BUILD)).exists(), built)
        self.call(kaname, "init", "site.toml")
        self.call(kaname, "train", STAND_INS / "case.toml", "--steps", "10", "--out", "network.h5")
        self.call("mpirun", "-n", "2", kaname, "run", "site.toml", "--set", "time.duration=0.02")
        self.assertEqual(json.loads((self.folder / "results/site/summary.json").read_text())["ranks"], 2)
        self.assertTrue((self.folder / "results/site/report.html").exists())

    def use_library(self) -> None:
        prefix = self.folder / "root/usr"
        for file in (prefix / "lib/cmake/kaname").iterdir():
            self.assertNotIn(str(SOURCE), file.read_text())
        for header in (prefix / "include").rglob("*.hpp"):
            self.assertNotRegex(header.read_text(), "#include <(Kokkos|hdf5|Eigen)", header)
        example = prefix / "share/kaname/examples/library"
        self.call("cmake", "-G", "Ninja", "-S", example, "-B", "example", f"-DCMAKE_PREFIX_PATH={prefix}")
        self.call("cmake", "--build", "example")

        case = STAND_INS / "case.toml"
        printed = self.call("example/peak_velocity", case, "time.duration=0.2")
        self.call(prefix / "bin/kaname", "run", case, "--set", "time.duration=0.2")
        rows = (self.folder / "results/case/receivers/surface.csv").read_text().splitlines()[1:]
        peak = max(sum(float(v) ** 2 for v in row.split(",")[4:7]) ** 0.5 for row in rows)
        self.assertAlmostEqual(float(re.findall(r"surface: (\S+) m/s", printed)[0]) / peak, 1, places=4)

        if (prefix / "lib/kaname/kaname-mesher.so").exists():
            pile = "pile=[{material='concrete',at=[2,4],diameter=1,length=4}]"
            self.assertIn("surface: ", self.call("example/peak_velocity", case, "time.duration=0.01", pile))


if __name__ == "__main__":
    unittest.main()
