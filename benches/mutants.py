#!/usr/bin/env python3
"""Grades mechanical mutants of each game's model solution, and examines those that pass.

A survivor that behaves differently is a hole in the suite, unless accepted-mutants.tsv says why it
breaks no stated rule. Exits with 1 if there is a hole.
"""

import argparse
import ast
import csv
import difflib
import sys
import tempfile
from collections import Counter
from pathlib import Path

from mutation import Mutant, mutants
from oracle import Kind, compare
from product import GALLERY, GAMES, grade, print_table

ACCEPTED = Path(__file__).with_name("accepted-mutants.tsv")
COLUMNS = ("mutants", "caught", "review", "equivalent", "wording only", "accepted", "holes")


def accepted_reasons(game: str) -> dict[str, str]:
    lines = [line for line in ACCEPTED.read_text("utf-8").splitlines() if not line.startswith("#")]
    rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
    return {row["mutant"]: row["reason"] for row in rows if row["game"] == game}


def verdicts(game: str, programs: list[Mutant], work: Path, seed: int) -> list[str]:
    folder = work / game
    (folder / "class").mkdir(parents=True, exist_ok=True)
    for number, mutant in enumerate(programs):
        (folder / "class" / f"{number}.py").write_text(mutant.source, "utf-8")
    # Many mutants loop, and a third of the default limit finds that out as well.
    assignment = folder / "assignment.yaml"
    assignment.write_text(f"format: 1\ngame: {game}\nlimits: {{cpu_seconds: 1}}\n")
    graded = grade(assignment, folder / "class", "--out", folder / "results", "--seed", seed)
    by_id = {submission["id"]: submission["verdict"] for submission in graded}
    return [by_id[str(number)] for number in range(len(programs))]


def show(heading: str, original: str, mutant: Mutant, example: str) -> None:
    diff = difflib.unified_diff(original.splitlines(), mutant.source.splitlines(), n=0, lineterm="")
    changes = [line for line in list(diff)[2:] if not line.startswith("@@")]
    print(heading, *changes, example, "", sep="\n", flush=True)


def examine(game: str, work: Path, seed: int) -> Counter[str]:
    source = (GALLERY / game / "reference.py").read_text("utf-8")
    original = ast.unparse(ast.parse(source))
    programs = mutants(source)
    reasons = accepted_reasons(game)
    counts = Counter(mutants=len(programs))
    for mutant, verdict in zip(programs, verdicts(game, programs, work, seed), strict=True):
        comparison = compare(game, original, mutant.source) if verdict in ("pass", "review") else None
        if comparison is None:
            counts["caught"] += 1
        elif verdict == "review":
            counts["review"] += 1
            show(f"REVIEW {game} {mutant.name} ({comparison.kind.value})", original, mutant, "")
        elif comparison.kind is not Kind.DIFFERING:
            counts[comparison.kind.value] += 1
        elif reason := reasons.pop(mutant.name, None):
            counts["accepted"] += 1
            show(f"ACCEPTED {game} {mutant.name}: {reason}", original, mutant, comparison.example)
        else:
            counts["holes"] += 1
            show(f"HOLE {game} {mutant.name}", original, mutant, comparison.example)
    for name in reasons:
        print(f"UNUSED in {ACCEPTED.name}: {game} {name}\n")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", action="append", choices=GAMES, help="only this game (repeatable)")
    parser.add_argument("--seed", type=int, default=0, help="the judge's seed")
    parser.add_argument("--keep", type=Path, help="keep mutants and results here, and reuse the results")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        work = options.keep or Path(scratch)
        counts = {game: examine(game, work, options.seed) for game in options.game or GAMES}
    counts["all"] = sum(counts.values(), Counter[str]())
    print_table(("game", *COLUMNS), ([game, *(row[key] for key in COLUMNS)] for game, row in counts.items()))
    sys.exit(1 if counts["all"]["holes"] else 0)


if __name__ == "__main__":
    main()
