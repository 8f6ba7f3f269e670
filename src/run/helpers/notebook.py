"""What programs import from IPython and Colab to clear the screen or show a value."""

import sys


def clear_output(wait: bool = False) -> None:
    del wait
    sys.stdout.write("\x1b[H\x1b[2J")


def display(*values: object) -> None:
    for value in values:
        sys.displayhook(value)


clear = clear_output
