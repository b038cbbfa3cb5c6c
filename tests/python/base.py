"""What the package's tests share. CTest puts the installed package and tests/product on the path."""

import contextlib
import sys
import tomllib
import warnings

import kaname
from support import STAND_INS, InFolder

CASE = STAND_INS / "case.toml"
SHORT = {"time.duration": 0.2}


class InScratch(InFolder):
    def setUp(self):
        super().setUp()
        self.enterContext(contextlib.chdir(self.folder))
        self.enterContext(warnings.catch_warnings(action="ignore", category=kaname.CaseWarning))

    def tables(self):
        return tomllib.loads(CASE.read_text())

    def shake(self, out, case=CASE, set=None, **options):
        return kaname.run(case, out, set=SHORT | (set or {}), progress=False, **options)

    def script(self, text, ranks=None, **options):
        """Runs it in a process of its own, with CASE and SHORT defined."""
        (self.folder / "script.py").write_text(f"CASE = {str(CASE)!r}\nSHORT = {SHORT}\n{text}")
        launch = [] if ranks is None else ["mpirun", "-n", str(ranks)]
        return self.call(*launch, sys.executable, "script.py", **options)
