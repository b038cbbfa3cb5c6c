"""Usage: shorten.py PROGRAM ARGUMENT...

Runs `kaname` or `mpirun` as the manual does, but on two ranks at most, and for a few steps.
"""

import os
import sys
from pathlib import Path

FEW_STEPS = ["--set", "time.duration=0.02"]

# Options that are added to a command, or have their values replaced.
SMALL_VALUES = {
    "train": {"--models": "2", "--steps": "10"},
    "bench": {"--steps": "1"},
    "scale": {"--steps": "1"},
}


def with_value(arguments: list[str], option: str, value: str) -> list[str]:
    if option not in arguments:
        return [*arguments, option, value]
    at = arguments.index(option) + 1
    return [*arguments[:at], value, *arguments[at + 1 :]]


def shortened(program: str, arguments: list[str]) -> list[str]:
    if Path(program).name != "kaname":
        return with_value(arguments, "-n", str(min(2, int(arguments[arguments.index("-n") + 1]))))
    for option, value in SMALL_VALUES.get(arguments[0], {}).items():
        arguments = with_value(arguments, option, value)
    if any(argument.startswith("cases/benchmarks/") for argument in arguments):
        arguments = [*arguments, "--set", "mesh.size=16"]
    if arguments[0] == "ensemble":
        drawn = with_value(arguments, "--draw", "3") if "--draw" in arguments else arguments
        return [*drawn, "--set", "time.duration=0.4"]
    return arguments + FEW_STEPS if arguments[0] == "run" else arguments


if __name__ == "__main__":
    os.execv(sys.argv[1], [sys.argv[1], *shortened(sys.argv[1], sys.argv[2:])])
