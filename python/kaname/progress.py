"""Shows what a run tells of itself."""

import sys
from collections.abc import Callable

Progress = bool | Callable[[str], None]


class Display:
    """In a notebook or a terminal the steps are one line that is written over."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._redraws = "ipykernel" in sys.modules or sys.stdout.isatty()
        self._open_width = 0
        self.is_stepping = False

    def show(self, text: str) -> None:
        for line in text.splitlines():
            is_step = line.startswith("step ")
            self.is_stepping |= is_step or line.endswith(" at a time")
            if callable(self._progress):
                self._progress(line)
            elif self._progress and is_step and self._redraws:
                print("\r" + line.ljust(self._open_width), end="", flush=True)
                self._open_width = len(line)
            elif self._progress:
                self.close()
                print(line, flush=True)

    def close(self) -> None:
        if self._open_width:
            print(flush=True)
        self._open_width = 0
