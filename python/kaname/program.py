"""Calls the bundled program, alone or under a launcher."""

import contextlib
import os
import re
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from kaname.errors import InputError, OutputError, kind_of
from kaname.lib import native
from kaname.progress import Display

PROGRAM = Path(__file__).parent / "bin/kaname"

_WARNING = "kaname: warning: "
_FAILURE = re.compile(r"^kaname: (?!warning: )(?:error(?: on rank \d+)?: )?(.*?)(?=\n-{20}|\Z)", re.M | re.S)


def launch_words(ranks: int, launcher: Sequence[str] | None) -> list[str]:
    if isinstance(ranks, bool) or not hasattr(ranks, "__index__") or ranks < 1:
        raise InputError(f"ranks is {ranks!r}, but must be a whole number from 1.")
    if native.launched_copies > 1:
        raise InputError("this script runs under a launcher, and cannot start another. Leave ranks out.")
    if launcher is None and ranks == 1:
        return []
    words = [launcher] if isinstance(launcher, str) else list(launcher or [])
    words = words or [shutil.which(native.mpiexec) or "mpirun"]
    if shutil.which(words[0]) is None:
        raise OutputError(f"{words[0]} was not found. Install MPI's launcher (on Debian, openmpi-bin).")
    return [*words, "-n", str(ranks)]


def call(
    launch: Sequence[str],
    arguments: Sequence[str | bytes],
    standard_input: bytes,
    display: Display,
    warn: Callable[[list[str]], None],
) -> None:
    """Raises what the program fails with. After any exception the program has ended."""
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as errors:
        given.write(standard_input)
        given.seek(0)
        # MPI, once started in this process, has put variables in its environment that os.environ lacks.
        with subprocess.Popen(
            [*launch, PROGRAM, *arguments],
            stdin=given,
            stdout=subprocess.PIPE,
            stderr=errors,
            env=os.environ,
            start_new_session=True,
        ) as process:
            try:
                for line in process.stdout or []:
                    display.show(line.decode(errors="replace"))
            except BaseException:
                _stop(process, display.is_stepping)
                raise
        errors.seek(0)
        text = errors.read().decode(errors="replace")
    warn([line.removeprefix(_WARNING) for line in text.splitlines() if line.startswith(_WARNING)])
    if process.returncode == 0:
        return
    if failure := _FAILURE.search(text):
        raise kind_of(process.returncode)(failure[1].strip())
    raise OutputError(f"the program ended with status {process.returncode}.\n{text[-2000:]}".strip())


def _stop(process: subprocess.Popen[bytes], is_stepping: bool) -> None:
    """Waits for a checkpoint if there are steps to save, unless Ctrl-C comes again."""
    if is_stepping:
        process.send_signal(signal.SIGUSR1)
        with contextlib.suppress(KeyboardInterrupt):
            process.communicate()
    process.send_signal(signal.SIGHUP)  # A launcher passes the end on to its ranks.
    try:
        process.wait(10)
    except subprocess.TimeoutExpired:
        process.kill()
