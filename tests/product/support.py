"""What the tests of the built product share. CTest names the build folder in KANAME_BUILD."""

import os
import subprocess
import tempfile
import unittest
from collections.abc import Mapping
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("KANAME_BUILD", SOURCE / "build"))
PROGRAM = BUILD / "bin/kaname"
STAND_INS = SOURCE / "tests/product/stand-ins"

# Spares Open MPI a helper process for a lone rank.
os.environ.update(OMPI_MCA_ess_singleton_isolated="1")


class InFolder(unittest.TestCase):
    """A test with a scratch folder of its own."""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="kaname-")))

    def call(
        self,
        *command: str | Path,
        status: int = 0,
        cwd: Path | None = None,
        env: Mapping[str, str] | None = None,
    ) -> str:
        """Runs a command, expects its exit status, and gives its standard output."""
        done = subprocess.run(
            command,
            cwd=cwd or self.folder,
            env={**os.environ, **(env or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=600,
        )
        self.assertEqual(done.returncode, status, f"{command}\n{done.stdout[-2000:]}\n{done.stderr[-2000:]}")
        return done.stdout
