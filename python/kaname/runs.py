"""A whole run, with its result folder."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from kaname import errors, program
from kaname.arguments import Case, Communicator, PathLike, Request, assignments, handle_of
from kaname.errors import InputError, OutputError
from kaname.lib import native
from kaname.motion import Motion, as_motion
from kaname.progress import Display, Progress
from kaname.results import Result


def run(
    case: Case,
    out: PathLike | None = None,
    *,
    set: Mapping[str, Any] | None = None,
    motion: Motion | Any | None = None,
    ranks: int | None = None,
    launcher: Sequence[str] | None = None,
    comm: Communicator | None = None,
    resume: bool = False,
    overwrite: bool = False,
    profile: bool = False,
    progress: Progress = True,
) -> Result:
    """Does what `kaname run` does, and opens the results.

    `case` is a file, or a dict of its tables. `set` overrides keys, as in `{"motion.scale": 0.5}`. `motion`
    replaces the case's record, and may be a trace or a stream of ObsPy.

    The run has processes of its own, `ranks` of them. With `comm`, or in a script that a launcher started,
    it takes place in this process, and all those ranks must make the same call.
    """
    request = Request.of(case, set)
    folder = Path("results", request.stem) if out is None else Path(out)
    is_launched = ranks is not None or launcher is not None
    if comm is not None and is_launched:
        raise InputError("comm stands instead of ranks and launcher. Remove one.")
    is_here = comm is not None or (native.launched_copies > 0 and not is_launched)
    launch = [] if is_here else program.launch_words(1 if ranks is None else ranks, launcher)
    overrides = request.overrides + _keep_motion(as_motion(motion), folder)
    flags = {"resume": resume, "overwrite": overwrite, "profile": profile}
    display = Display(progress)
    warnings: list[str] = []
    try:
        if is_here:
            signature = request.signature(overrides, os.fspath(folder), flags)
            source = (request.text, request.file, overrides, signature)
            native.run(*source, handle_of(comm), os.fsencode(folder), flags, display.show, warnings.extend)
        else:
            arguments = ["run", request.file or "-", "--out", os.fsencode(folder.absolute())]
            arguments += [b"--set=" + override for override in overrides]
            arguments += [f"--{name}" for name, is_set in flags.items() if is_set]
            program.call(launch, arguments, request.text, display, warnings.extend)
    finally:
        display.close()
        errors.warn(warnings)
    return Result(folder)


def _keep_motion(motion: Motion | None, folder: Path) -> list[bytes]:
    """The record stays among the results, so that their case.toml repeats the run."""
    if motion is None:
        return []
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return assignments(motion.keys_in(folder))
    except OSError as error:
        raise OutputError(f"{folder}: cannot be written: {error.strerror}. Choose another place.") from None
