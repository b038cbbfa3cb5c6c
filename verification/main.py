"""Compares kaname with outside answers, and rewrites the figures and plots of docs/verification.md."""

import argparse
import re
from collections.abc import Callable
from pathlib import Path

import columns
import kiknet
import multiyield
import rocking
import sand
import soils
import sources
from study import ROOT, Figure, Study

PAGE = ROOT / "docs/verification.md"

COMPARISONS: dict[str, Callable[[Study], list[Figure]]] = {
    "deepsoil": columns.deepsoil,
    "mastodon": soils.mastodon,
    "lamb": sources.lamb,
    "loh1": sources.loh1,
    "hardening": multiyield.hardening,
    "opensees": multiyield.column,
    "rocking": rocking.rocking,
    "sand": sand.column,
    "kiknet": kiknet.kiknet,
}


def table(figures: list[Figure]) -> str:
    lines = ["| what | misfit | aim | |", "|---|--:|--:|---|"]
    for figure in figures:
        aim = "" if figure.aim is None else f"{100 * figure.aim:g} %"
        verdict = "" if figure.aim is None else "met" if figure.misfit <= figure.aim else "**missed**"
        lines.append(f"| {figure.what} | {100 * figure.misfit:.1f} % | {aim} | {verdict} |")
    return "\n".join(lines)


def publish(name: str, text: str) -> None:
    """Replaces what stands between a comparison's marks on the page."""
    start, end = f"<!-- figures: {name} -->", "<!-- end -->"
    page, count = re.subn(f"(?s){start}.*?{end}", lambda _: f"{start}\n{text}\n{end}", PAGE.read_text())
    if count != 1:
        raise SystemExit(f"{PAGE} must have the mark {start} once.")
    PAGE.write_text(page)


def main() -> None:
    parser = argparse.ArgumentParser(prog="verification/run", description=__doc__)
    parser.add_argument(
        "--only", nargs="+", choices=COMPARISONS, default=COMPARISONS, help="comparisons to run"
    )
    parser.add_argument(
        "--shared", type=Path, default=ROOT.parent / "shared", help="holds reference/ and data/"
    )
    parser.add_argument("--ranks", type=int, default=2, help="for the larger models")
    parser.add_argument(
        "--out", type=Path, default=ROOT / "build/verification", help="takes meshes and results"
    )
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    study = Study(arguments.shared.resolve(), arguments.out.resolve(), arguments.ranks)
    for name in arguments.only:
        text = table(COMPARISONS[name](study))
        print(f"\n{name}\n{text}", flush=True)
        publish(name, text)


if __name__ == "__main__":
    main()
