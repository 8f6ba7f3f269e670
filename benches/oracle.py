"""Compares a mutant with its original without the judge, on inputs that the games' texts describe."""

import contextlib
import enum
import io
import random
import re
import signal
from collections.abc import Callable
from dataclasses import dataclass
from typing import NoReturn
from unittest import mock

GAMES_TRIED = 500
CPU_SECONDS = 1.0


class Kind(enum.Enum):
    EQUIVALENT = "equivalent"
    WORDING = "wording only"
    DIFFERING = "differing"


@dataclass(frozen=True)
class Comparison:
    kind: Kind
    example: str = ""


def _near(rng: random.Random, secret: str, digits: str) -> str:
    """A valid code, often sharing digits or places with the secret."""
    code = list(secret)
    for place in rng.sample(range(4), rng.randint(0, 4)):
        code[place] = rng.choice([digit for digit in digits if digit not in code])
    if rng.random() < 0.5:
        rng.shuffle(code)
    return "".join(code)


def _mastermind(rng: random.Random) -> list[str]:
    # The program's first draw from the same seed.
    secret = "".join(rng.sample("0123456789", 4))
    return [_near(rng, secret, "0123456789") for _ in range(rng.randrange(12))] + [secret]


def _numbers(rng: random.Random) -> list[str]:
    secrets = ["".join(rng.sample("123456789", 4)) for _ in range(rng.randint(2, 4))]
    lines = [str(len(secrets))]
    for secret in secrets:
        if rng.random() < 0.3:
            invalid = ["0" + secret[1:], secret[:3] + secret[0], secret[:3], secret + secret[0], "12345"]
            lines.append(rng.choice(invalid))
        lines.append(secret)
    targets = [secrets[(turn + 1) % len(secrets)] for turn in range(rng.randint(1, 12))]
    return lines + [_near(rng, target, "123456789") for target in targets[:-1]] + targets[-1:]


def _ahorcado(rng: random.Random) -> list[str]:
    word = rng.choice(["yuxtapuesto", "banana", "zigzag", "kiwi", "chiquillo", "verde", "mañana", "jefe"])
    lines = [word]
    for _ in range(rng.randrange(14)):
        pool = rng.choices([word, "bcdfghjklmnñpqrstvwxyz", "0123456789.,?", "*"], [5, 4, 1, 1])[0]
        lines += ["*", word[::-1]] if pool == "*" else [rng.choice(pool)]
    return [*lines, "*", word]


def _dardos(rng: random.Random) -> list[str]:
    values = {f"{times} {sector}": times * sector for times in (1, 2, 3) for sector in range(1, 21)}
    values |= {"DOUBLE BULL": 50, "SINGLE BULL": 25, "NULL": 0}
    lines = [" ".join(rng.sample(["Marcela", "Marta", "mario", "Mateo", "Ana", "Valentin"], 2))]
    scores = [501, 501]
    while 0 not in scores:
        for player in (0, 1):
            left = scores[player]
            for _ in range(3):
                exact = [throw for throw, value in values.items() if value == left]
                lines.append(rng.choice(exact if exact and rng.random() < 0.6 else list(values)))
                left -= values[lines[-1]]
            scores[player] = abs(left)
    if rng.random() < 0.3:
        lines[rng.randrange(1, len(lines))] = rng.choice(["4 20", "1 21", "0 5", "2 0", "hola"])
    return lines


# For each game, its inputs and the parts of its output that say something about the state of play.
GAMES: dict[str, tuple[Callable[[random.Random], list[str]], str]] = {
    "mastermind": (_mastermind, r"-?\d+(?= (?:aciertos|coincidencias|intentos))"),
    "numbers": (
        _numbers,
        r"-?\d+(?= ?(?:BIEN|REGULA))|NINGUN|(?<=Gana el jugador) ?-?\d+|-?\d+(?=,? adivina)",
    ),
    "ahorcado": (
        _ahorcado,
        r"\f|(?<=acertar).*|(?<=Fallos).*|(?<=utilizadas).*|ganado|perdido|(?m:^[ o|/\\]+$)",
    ),
    "dardos": (_dardos, r"\w+ -?\d+\n|(?<=Gana) ?\w+|Error"),
}


class _Stopped(BaseException):
    """Not an Exception, so that the program cannot catch it."""


def _stop(*_: object) -> NoReturn:
    raise _Stopped


def _play(source: str, lines: list[str], seed: int) -> list[str]:
    """What the program prints before each read and after the last, then how it ended."""
    output = io.StringIO()
    pending = iter(lines)

    def read(prompt: str = "") -> str:
        output.write(f"{prompt}\0")
        return next(pending)

    random.seed(seed)
    signal.signal(signal.SIGVTALRM, _stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, CPU_SECONDS)
    ending = "ends"
    try:
        with (
            contextlib.redirect_stdout(output),
            contextlib.suppress(SystemExit),
            mock.patch("os.system", lambda command: output.write("\f" * (command == "clear"))),
        ):
            exec(source, {"input": read})
    except StopIteration:
        ending = "waits"
    except (Exception, _Stopped) as error:
        ending = type(error).__name__
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return [*output.getvalue().split("\0"), ending]


def _facts(pattern: str, turns: list[str]) -> list[list[str]]:
    # The gallows' post is scenery, like blanks and colons.
    stated = [[re.sub(r"[ :]|\|$", "", fact) for fact in re.findall(pattern, turn)] for turn in turns[:-1]]
    return [[fact for fact in facts if fact] for facts in stated] + [turns[-1:]]


def compare(game: str, original: str, mutant: str) -> Comparison:
    """The worst difference between the two programs over the seeded games."""
    inputs, pattern = GAMES[game]
    kind = Kind.EQUIVALENT
    for seed in range(GAMES_TRIED):
        lines = inputs(random.Random(seed))
        expected, actual = _play(original, lines, seed), _play(mutant, lines, seed)
        if expected == actual:
            continue
        kind = Kind.WORDING
        for turn, (ours, theirs) in enumerate(
            zip(_facts(pattern, expected), _facts(pattern, actual), strict=False)
        ):
            if ours != theirs:
                example = f"after {lines[:turn]}\nexpected {expected[turn]!r}\nactual   {actual[turn]!r}"
                return Comparison(Kind.DIFFERING, example)
    return Comparison(kind)
