"""Plays the games that bench_game.py names in the environment. One check holds all, which is cheapest."""

import os
from pathlib import Path

import check50  # type: ignore[import-not-found, import-untyped, unused-ignore]


@check50.check(timeout=3600)  # type: ignore[untyped-decorator]
def plays() -> None:
    """prints the expected text"""
    for game in sorted(Path(os.environ["GAMES"]).glob("*.in"))[: int(os.environ["COUNT"])]:
        program = check50.run(os.environ["PROGRAM"])
        if os.environ["SLEEPS"] == "off":
            program.process.delaybeforesend = program.process.delayafterread = None
            program.process.ptyproc.delayafterclose = program.process.ptyproc.delayafterterminate = 0
        for line in game.read_text("utf-8").splitlines():
            program.stdin(line, prompt=False)
        expected, actual = game.with_suffix(".out").read_text("utf-8"), program.stdout()
        if actual != expected:
            raise check50.Mismatch(expected, actual)
