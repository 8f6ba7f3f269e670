#!/usr/bin/env python3
"""Grades the gallery again and again, each time with a new seed. Exits with 1 if expected.tsv is not met."""

import argparse
import csv
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from shutil import copy, copytree
from tempfile import TemporaryDirectory

from product import GALLERY, GAMES, grade, print_table


@dataclass(frozen=True)
class Program:
    game: str
    id: str
    language: str
    verdict: str
    faults: frozenset[str]


def gallery() -> list[Program]:
    with (GALLERY / "expected.tsv").open(encoding="utf-8", newline="") as file:
        return [
            Program(
                row["game"],
                row["id"],
                row["language"],
                row["verdict"],
                frozenset(row["faults"].split(",")) - {"-"},
            )
            for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
            if row["rule"] == "-"
        ]


def gather(programs: list[Program], folder: Path) -> None:
    """Makes a class of the programs for each game."""
    for program in programs:
        [entry] = (
            path for path in (GALLERY / program.game).iterdir() if program.id in (path.name, path.stem)
        )
        (folder / program.game).mkdir(exist_ok=True)
        (copytree if entry.is_dir() else copy)(entry, folder / program.game / entry.name)


def assignment(game: str, generated: int | None, folder: Path) -> str | Path:
    """What `grade` takes: the game as it comes, or a file that sets how many games are generated."""
    if generated is None:
        return game
    path = folder / f"{game}.yaml"
    path.write_text(f"game: {game}\ngenerated: {generated}\n", "utf-8")
    return path


def count_misses(
    programs: list[Program], folder: Path, seed: int, options: argparse.Namespace
) -> Counter[str]:
    """Grades each game's class once, and prints each miss."""
    misses = Counter[str]()
    jobs = ["--jobs", str(options.jobs)] if options.jobs else []
    for game in sorted({program.game for program in programs}):
        graded = grade(assignment(game, options.generated, folder), folder / game, "--seed", seed, *jobs)
        by_id = {submission["id"]: submission for submission in graded}
        for program in (program for program in programs if program.game == game):
            got = by_id[program.id]
            if (got["verdict"], frozenset(got["faults"])) != (program.verdict, program.faults):
                misses[game] += 1
                print(
                    f"MISS {game}/{program.id}, seed {seed}:",
                    f"expected {program.verdict} {sorted(program.faults)},",
                    f"got {got['verdict']} {got['faults']}: {got['summary']['en']}",
                    flush=True,
                )
    return misses


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    modes = parser.add_subparsers(dest="mode", required=True)
    for name, about, count, jobs in (
        ("repeat", "the whole gallery, with more jobs than cores", 20, 8),
        ("seeds", "the correct programs alone", 200, None),
    ):
        mode = modes.add_parser(name, help=about)
        mode.add_argument("count", nargs="?", type=int, default=count, help=f"runs (default: {count})")
        mode.add_argument("--game", action="append", choices=GAMES, help="only this game (repeatable)")
        mode.add_argument("--language", action="append", help="only this language (repeatable)")
        mode.add_argument("--id", action="append", help="only ids that begin so (repeatable)")
        mode.add_argument("--seed", type=int, default=0, help="the seed of the first run")
        mode.add_argument("--generated", type=int, help="generated games in each grading (default: 4)")
        mode.add_argument("--jobs", type=int, default=jobs)
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    programs = [
        program
        for program in gallery()
        if (options.mode == "repeat" or program.verdict == "pass")
        and (not options.game or program.game in options.game)
        and (not options.language or program.language in options.language)
        and (not options.id or program.id.startswith(tuple(options.id)))
    ]
    if not programs:
        sys.exit("no program of the gallery fits those options")
    misses = Counter[str]()
    with TemporaryDirectory() as folder:
        gather(programs, Path(folder))
        for run in range(options.count):
            misses += count_misses(programs, Path(folder), options.seed + run, options)
            print(f"run {run + 1} of {options.count}: {misses.total()} misses so far", file=sys.stderr)
    sizes = Counter(program.game for program in programs)
    sizes["all"], misses["all"] = sizes.total(), misses.total()
    rows = ([game, size, size * options.count, misses[game]] for game, size in sizes.items())
    print_table(("game", "programs", "gradings", "misses"), rows)
    sys.exit(1 if misses["all"] else 0)


if __name__ == "__main__":
    main()
