"""Starts Python and compiles a program once, then runs it as `python PROGRAM` would in each forked game.

The arguments are the program, and the standard modules that it may import.
"""

# Importing pathlib would take longer than a game.
# ruff: noqa: PTH120, PTH123, PTH208

import sys


def flush(stream: object) -> None:
    write_out = getattr(stream, "flush", None)
    if write_out and not getattr(stream, "closed", False):
        write_out()


def run(program: str, *modules: str) -> None:
    # The submission stays off the path until the games begin, so that none of its code runs before.
    sys.path[:] = filter(None, sys.path)
    at_start = set(sys.modules)
    import gc
    import os

    with open(program, "rb") as source:
        code = compile(source.read(), program, "exec", dont_inherit=True)
    for module in modules:
        __import__(module)
    folder = os.path.dirname(program)
    own_modules = {name.split(".")[0] for name in os.listdir(folder)}
    if own_modules & (set(sys.modules) - at_start):
        sys.exit("a file hides a standard module")

    main = type(sys)("__main__")
    vars(main).update(__file__=program, __cached__=None, __annotations__={}, __builtins__=__builtins__)
    sys.modules["__main__"], sys.argv[:] = main, [program]
    sys.path.insert(0, folder)
    # Collecting what is already here would only copy its pages. This fails before Python 3.7,
    # which would not seed `random` again after a fork.
    gc.freeze()
    os.putenv("ARBITRO_SERVE", "1")
    os.fork()
    try:
        try:
            exec(code, vars(main))
        finally:
            for stream in (sys.stderr, sys.stdout, sys.__stdout__):
                flush(stream)
    except SystemExit as request:
        if request.code not in (None, 0):
            raise
    except Exception as error:
        frames = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error.with_traceback(frames), frames)
        sys.exit(1)
    # Taking the interpreter apart would cost as much as the game did. Only the program's own objects
    # go, so that the files that it left open are flushed.
    sys.stdout = sys.__stdout__
    for module in own_modules & (set(sys.modules) - at_start):
        vars(sys.modules[module]).clear()
    vars(main).clear()
    gc.collect()
    flush(sys.stdout)
    os._exit(0)


run(*sys.argv[1:])
