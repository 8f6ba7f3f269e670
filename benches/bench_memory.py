"""Peak memory on the largest recording that is read, and on files that are too large to read."""

from collections.abc import Iterator

from product import arbitro, binary
from timing import Bench, Command, Row, Target, run_with_peak

MB = 1 << 20


def _row(work: str, command: Command, codes: tuple[int, ...]) -> Row:
    # The exit code is part of the measurement, so any other fails the command.
    expected = " || ".join(f"[ $code = {code} ]" for code in codes)
    _, peak = run_with_peak(["sh", "-c", f'"$@"; code=$?; {expected}', "sh", binary(), *command])
    return Row(f"{work}, peak memory", f"{peak:.1f} MB", "", peak, " MB", Target(100))


def recordings(bench: Bench) -> Iterator[Row]:
    scenario = bench.folder / "game.yaml"
    rounds = ", ".join(["NULL"] * 6)
    scenario.write_text(f"game: dardos\nplayers: [Ana, Eva]\nthrows: [{rounds}]\n")
    opening, _, after_opening = arbitro("replay", scenario).partition("NULL\n")
    scenario.write_text(arbitro("generate", "dardos", "--count", 200))
    texts = {
        "many games": ("", arbitro("replay", scenario)),
        "one endless game": (opening, "NULL\n" + after_opening),
        "blank lines": (opening, "\n"),
    }
    for shape, (start, repeated) in texts.items():
        recording = bench.folder / "recording.txt"
        recording.write_text(start + repeated * ((8 * MB - len(start)) // len(repeated.encode())), "utf-8")
        yield _row(f"Check an 8 MB recording of {shape}", ["check", recording], (0, 2))


def refusals(bench: Bench) -> Iterator[Row]:
    program = bench.folder / "a.py"
    program.write_text("print(1)\n")
    commands: dict[str, Command] = {
        "recording.txt": ["check"],
        "scenario.yaml": ["replay"],
        "scenario.json": ["replay"],
        "assignment.yaml": ["audit"],
        "worksheet.csv": ["grade", "dardos", program, "--out", bench.folder / "out", "--worksheet"],
        "results.json": ["report"],
    }
    rows = []
    for name, command in commands.items():
        large = bench.folder / name
        large.write_bytes(b"a\xf1o, 1\n" * (96 * MB // 7))
        rows.append(_row(f"Refuse a 96 MB file (the worst of six kinds, {name})", [*command, large], (2,)))
        large.unlink()
    yield max(rows, key=lambda row: row.figure)
