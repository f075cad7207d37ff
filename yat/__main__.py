"""The `yat` command."""


def main() -> None:
    # Extraction workers import this module again when they spawn, and need none of the CLI.
    from yat.cli.app import run

    run()


if __name__ == "__main__":
    main()
