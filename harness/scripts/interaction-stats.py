"""Lessons, outcomes and why attempts failed, as JSON. Run it with yat's Python."""

try:
    from yat.cli.chat.harness_scripts import interaction_stats
except ModuleNotFoundError as error:
    raise SystemExit(f"{error}. Run this with the Python that yat is installed in.") from None

if __name__ == "__main__":
    interaction_stats()
