"""Checking recordings of the four games against merely reading them."""

import json
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from product import GAMES, arbitro, binary
from timing import Bench, Command, Row, Target, duration, require, run

# As a student might word each game, so that comparing text cannot settle it.
REWORDINGS = {
    "mastermind": [
        (r"Tenes que adivinar un numero", "Adivina mi número"),
        (r"Que código propones\?|Propone otro código", "Tu jugada"),
        (r"Tu propuesta .* tiene (\d) aciertos y +(\d) coincidencias\.", r"Coincidencias: \2, aciertos: \1"),
        (r"Felicitaciones! Adivinaste el código en", "¡Ganaste! Te tomó"),
    ],
    "numbers": [
        (r"Cantidad de jugadores:", "¿Cuántos jugadores son?"),
        (r"elige tu número secreto", "escribe tu número secreto"),
        (r"Jugador (\d+), adivina el número del jugador \d+", r"Turno del jugador \1. Tu intento"),
        (r"(\d) BIEN, (\d) REGULAR", r"Bien: \1 - Regular: \2"),
        (r"Gana el jugador (\d+)!.*", r"¡El jugador \1 ha ganado!"),
    ],
    "ahorcado": [
        (r"EL JUEGO DEL AHORCADO", "=== Ahorcado ==="),
        (r"Palabra a acertar :", "Palabra: "),
        (r"Fallos :", "Errores:"),
        (r"Letras utilizadas :", "Letras usadas:"),
        (r"Introduce una letra \(.*\):", "Dime una letra (* resuelve): "),
        (r"Has ganado!", "¡Ganaste!"),
        (r"Has perdido!", "Perdiste."),
    ],
    "dardos": [
        (r"Ingrese los nombres de los jugadores", "Nombres de los dos jugadores"),
        (r"(?m)^([^\W\d]{1,3}2?) (\d+)$", r"\1: \2 puntos"),
        (r"Gana (.*)! Felicitaciones\.", r"El ganador es \1"),
    ],
}


def _record(folder: Path, each: int, is_reworded: bool) -> None:
    for game in GAMES:
        scenarios = folder.with_name(f"{game}.jsonl")
        run([binary(), "generate", game, "--count", each, "--seed", 1, "--format", "json"], stdout=scenarios)
        for number, line in enumerate(arbitro("replay", scenarios, "--format", "json").splitlines()):
            text = json.loads(line)["text"]
            for pattern, replacement in REWORDINGS[game] if is_reworded else []:
                text = re.sub(pattern, replacement, text)
            path = folder / f"{number // 250:03}" / f"{number:06}-{GAMES.index(game)}.txt"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, "utf-8")


def _against_cat(bench: Bench, is_reworded: bool) -> Row:
    each = bench.count(100_000 // len(GAMES))
    count = each * len(GAMES)
    folder = bench.folder / "recordings"
    _record(folder, each, is_reworded)
    done = subprocess.run([binary(), "check", folder, "--format", "json"], capture_output=True, check=False)
    games = [json.loads(line) for line in done.stdout.splitlines()]
    # In a program's own words, a game won at the first guess shows too little to be judged.
    too_short = [game["source"] for game in games if is_reworded and game["verdict"] == "unreadable"]
    for source in too_short:
        Path(source).unlink()
    count -= len(too_short)
    passed = sum(game["verdict"] == "pass" for game in games)
    require(passed == count and len(too_short) < count / 10, "not every game passed")
    check: Command = [binary(), "check", folder]
    cat: Command = ["find", folder, "-type", "f", "-exec", "cat", "{}", "+"]
    ours, plain = bench.medians(lambda: run(check), lambda: run(cat))
    work = f"Check {count:,} recordings of four games, {'reworded' if is_reworded else 'canonical'}"
    return Row(work, duration(ours), f"`cat`: {duration(plain)}", ours / plain, "× the time", Target(5))


def canonical(bench: Bench) -> Iterator[Row]:
    yield _against_cat(bench, is_reworded=False)


def reworded(bench: Bench) -> Iterator[Row]:
    yield _against_cat(bench, is_reworded=True)
