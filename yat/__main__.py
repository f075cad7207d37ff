"""The `yat` command."""

import gc
import os


def main() -> None:
    gc.set_threshold(50_000)  # imports and a book's pages make many objects, and next to no garbage
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy starts a thread for each core, and lookup needs none
    # Extraction workers import this module again when they spawn, and need none of the CLI.
    from yat.cli.app import run

    run()


if __name__ == "__main__":
    main()
