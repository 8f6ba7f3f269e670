"""The baseline for replay: what a teacher would write to print each darts game's expected output."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

VALUES = {f"{times} {sector}": times * sector for times in (1, 2, 3) for sector in range(1, 21)}
VALUES |= {"DOUBLE BULL": 50, "SINGLE BULL": 25, "NULL": 0}


def replay(names: list[str], throws: list[str]) -> str:
    first, second = (name[:3].upper() for name in names)
    if first == second:
        second += "2"
    scores = [501, 501]
    text = f"Ingrese los nombres de los jugadores: {first} 501\n{second} 501\n\n"
    total = 0
    for number, throw in enumerate(throws, 1):
        if throw not in VALUES:
            return f"{text}Error en el formato del lanzamiento: {throw}\n"
        total += VALUES[throw]
        if number % 3 == 0:
            player = 0 if number % 6 else 1
            scores[player] = abs(scores[player] - total)
            total = 0
            if player == 1:
                text += f"\n{first} {scores[0]}\n{second} {scores[1]}\n"
                if 0 in scores:
                    return f"{text}Gana {names[scores.index(0)]}! Felicitaciones.\n"
                text += "\n"
    return text


def scenarios(path: Path) -> Iterator[Any]:
    with path.open(encoding="utf-8") as file:
        if path.suffix == ".jsonl":
            yield from map(json.loads, file)
        else:
            import yaml

            # libyaml's fastest loader, and the one that leaves NULL a string.
            yield from yaml.load_all(file, yaml.CBaseLoader)


def main() -> None:
    for game in scenarios(Path(sys.argv[1])):
        sys.stdout.write(f"==> {game['name']} <==\n{replay(game['players'], game['throws'])}")


if __name__ == "__main__":
    main()
