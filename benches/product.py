"""Finds the binary under test and calls it."""

import functools
import json
import os
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
GALLERY = ROOT / "fixtures" / "gallery"
GAMES = ("mastermind", "numbers", "ahorcado", "dardos")

Argument = str | int | Path
Json = dict[str, Any]


@functools.cache
def binary() -> Path:
    """The binary that ARBITRO names, else a fresh release build."""
    if given := os.environ.get("ARBITRO"):
        return Path(given).resolve()
    subprocess.run(["cargo", "build", "--release", "--locked"], cwd=ROOT, check=True)
    return ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release" / "arbitro"


def arbitro(*arguments: Argument) -> str:
    """What the command prints. Any exit code but 0 ends the script."""
    done = subprocess.run([binary(), *map(str, arguments)], capture_output=True, check=False)
    if done.returncode != 0:
        raise SystemExit(f"arbitro {arguments[0]} exited with {done.returncode}:\n{done.stderr.decode()}")
    return done.stdout.decode()


def grade(*arguments: Argument) -> list[Json]:
    """The `submissions` of one run of `grade`."""
    submissions: list[Json] = json.loads(arbitro("grade", *arguments, "--format", "json"))["submissions"]
    return submissions


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints Markdown, each row as soon as it is known."""
    print("| " + " | ".join(header) + " |")
    print("|---" * len(header) + "|", flush=True)
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
