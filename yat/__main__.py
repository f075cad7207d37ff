"""The `yat` command, and the three that stand for one of its own."""

import gc
import os
import sys


def main() -> None:
    gc.set_threshold(200_000, 50, 100)  # imports and a book's pages make many objects, and next to no garbage
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy starts a thread for each core, and lookup needs none
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # or it reads every installed package's metadata
    # Extraction workers import this module again when they spawn, and need none of the CLI.
    from yat.cli.app import run

    try:
        run()
    finally:
        gc.freeze()  # the last collections would only delay the exit


def install() -> None:
    _run_as("install")


def lint() -> None:
    _run_as("lint")


def evals() -> None:
    _run_as("evals")


def _run_as(command: str) -> None:
    sys.argv.insert(1, command)
    main()


if __name__ == "__main__":
    main()
