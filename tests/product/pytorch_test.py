"""Takes samples out to PyTorch by the example, and brings the weights back."""

import re
import unittest

from support import PROGRAM, SOURCE, InFolder

CASE = [str(SOURCE / "cases/demo.toml"), "--set", "mesh.size=10"]


class PyTorch(InFolder):
    def test_kaname_computes_what_pytorch_trained(self) -> None:
        self.call(PROGRAM, "train", *CASE, "--samples", "samples.h5")
        example = SOURCE / "examples/pytorch/train_network.py"
        alone = {"OMP_NUM_THREADS": "1"}
        printed = self.call(
            "/usr/bin/python3", example, "samples.h5", "torch.h5", "--steps", "400", env=alone
        )
        theirs = [float(error) for error in re.findall(r"error (\S+)", printed)]

        # A network that takes no step is only measured.
        printed = self.call(PROGRAM, "train", *CASE, "--from", "torch.h5", "--steps", "0", "--out", "back.h5")
        ours = [float(loss) for loss in re.findall(r"loss (\S+) in training", printed)]
        self.assertEqual(len(theirs), 2)
        for loss, error in zip(ours, theirs, strict=True):
            self.assertAlmostEqual(loss, error, delta=2e-6)


if __name__ == "__main__":
    unittest.main()
