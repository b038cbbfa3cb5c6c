"""Packs the existing build as a bundle, and uses it where nothing else is."""

import json
import shutil
import subprocess
import unittest

from support import BUILD, SOURCE, STAND_INS, InFolder


class Bundle(InFolder):
    def test_it_passes_its_trial_and_runs_a_case_in_an_empty_root(self) -> None:
        quickly = {"KANAME_BUILD": str(BUILD), "XZ_OPT": "-0"}
        self.call(SOURCE / "scripts/bundle", "default", "bundle.tar.xz", env=quickly)
        root = self.folder / "an empty root"
        root.mkdir()
        self.call("tar", "--extract", "--file", "bundle.tar.xz", "--directory", root)

        trial = root / "kaname/bin/kaname-trial"
        printed = self.call(trial, "3000")
        for line in ("All checks passed", "billion a second", ": passed."):
            self.assertIn(line, printed)
        self.assertIn("FAILED", self.call(trial, "0", "", "--set", "motion.scale=1.001", status=1))

        enter = ["unshare", "--map-root-user", f"--root={root}"]
        if subprocess.run([*enter[:2], "true"], check=False).returncode != 0:
            self.skipTest("this system lets no user change the root")
        shutil.copy(STAND_INS / "case.toml", root)
        self.call(
            *enter, "/kaname/bin/kaname", "run", "/case.toml", "--out", "/out", "--set", "time.duration=0.05"
        )
        self.assertEqual(json.loads((root / "out/summary.json").read_text())["status"], "finished")


if __name__ == "__main__":
    unittest.main()
