"""Runs the commands of the manual and of --help, by the rules in docs/development.md."""

import functools
import os
import re
import shlex
import shutil
import subprocess
import sys
import unittest
from dataclasses import dataclass
from pathlib import Path

from support import BUILD, PROGRAM, SOURCE, STAND_INS, InFolder

# KANAME_PAGES=docs/results.md tries one page.
PAGES = sorted(
    page
    for pattern in os.environ.get("KANAME_PAGES", "README.md docs/*.md").split()
    for page in SOURCE.glob(pattern)
)
BLOCK = re.compile(r"^(?:<!-- (not run|file): (.+?) -->\n+)?```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
STAND_IN_NAMES = {".toml": "case.toml", ".msh": "mesh.msh", ".AT2": "record.AT2"}


@dataclass
class Block:
    mark: str
    argument: str
    language: str
    text: str


def blocks_of(page: Path) -> list[Block]:
    return [Block(*groups) for groups in BLOCK.findall(page.read_text())]


@functools.cache
def help_of(*command: str) -> str:
    return subprocess.run([PROGRAM, *command, "--help"], capture_output=True, text=True, check=True).stdout


def commands() -> list[str]:
    return re.findall(r"^  (\w+) ", help_of().split("Subcommands:")[1].split("Example:")[0], re.MULTILINE)


def write_script(path: Path, *command: str | Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"\n')
    path.chmod(0o755)


class Manual(InFolder):
    def prepare(self, name: str, blocks: list[Block]) -> Path:
        """Makes a folder like the repository's root, with the files that a reader would bring."""
        root = self.folder / name / "root"
        for folder in ("cases", "examples"):
            shutil.copytree(SOURCE / folder, root / folder)
        for program in (PROGRAM, Path(shutil.which("mpirun") or "mpirun")):
            write_script(
                root / "build/bin" / program.name,
                sys.executable,
                SOURCE / "tests/product/shorten.py",
                program,
            )
        shutil.copy(BUILD / "cmake_install.cmake", root / "build")
        text = "\n".join(block.text for block in blocks)
        made = set(re.findall(r"kaname init (\S+)", text))
        for file in set(re.findall(r"[\w./-]+\.(?:toml|msh|AT2)\b", text)) - made:
            path = (root / file).resolve()
            if not path.exists() and path.is_relative_to(root.parent.resolve()) and "results/" not in file:
                path.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(STAND_INS / STAND_IN_NAMES[path.suffix], path)
        return root

    def follow(self, name: str, blocks: list[Block]) -> None:
        root = self.prepare(name, blocks)
        path = {"PATH": f"{root / 'build/bin'}:{os.environ['PATH']}", "HOME": str(root.parent)}
        for block in blocks:
            if block.mark == "file":
                (root / block.argument).write_text(block.text)
            else:
                self.call("bash", "-euxo", "pipefail", "-c", block.text, cwd=root, env=path)

    def test_every_shell_block_runs_or_says_why_not(self) -> None:
        for page in PAGES:
            blocks = blocks_of(page)
            for block in blocks:
                if block.mark == "not run":
                    print(f"not run: {page.name}: {block.text.splitlines()[0][:60]}: {block.argument}")
            with self.subTest(page.name):
                self.assertFalse(
                    {block.language for block in blocks} & {"bash", "shell", "console"}, "use sh"
                )
                to_run = [b for b in blocks if b.mark == "file" or (b.language == "sh" and not b.mark)]
                self.follow(page.stem, to_run)

    def test_every_example_in_the_help_runs(self) -> None:
        examples = [help_of(command).split("Example:")[1] for command in commands()]
        self.follow("commands", [Block("", "", "sh", example) for example in examples])
        self.follow("program", [Block("", "", "sh", help_of().split("Example:")[1])])

    def test_every_command_option_and_script_that_is_named_exists(self) -> None:
        for page in PAGES:
            text = page.read_text()
            lines = [
                line
                for block in blocks_of(page)
                if block.language == "sh"
                for line in block.text.splitlines()
            ]
            for line in lines + re.findall(r"`([^`\n]+)`", BLOCK.sub("", text)):
                with self.subTest(page.name, line=line):
                    self.check_names(line.split(" #")[0])

    def check_names(self, line: str) -> None:
        for command, rest in re.findall(r"(?:^|[ /])kaname ([a-z]+)(?![\w-])([^&|;]*)", line):
            self.assertIn(command, commands())
            for option in re.findall(r"(?<![\w-])--[a-z-]+", rest):
                self.assertRegex(help_of(command), rf"{option}\s")
        for script in re.findall(r"(?:^| )((?:scripts|bench|\.ci)/[\w.-]+)", line):
            self.assertTrue((SOURCE / script).exists(), script)

    def test_every_link_leads_somewhere(self) -> None:
        for page in PAGES:
            for file, anchor in re.findall(
                r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", BLOCK.sub("", page.read_text())
            ):
                with self.subTest(page.name, link=f"{file}#{anchor}"):
                    target = page.parent / file if file else page
                    self.assertTrue(target.exists())
                    if anchor:
                        headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
                        self.assertIn(anchor, [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings])


if __name__ == "__main__":
    unittest.main()
