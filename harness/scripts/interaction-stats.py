"""Lessons, outcomes and why attempts failed, as JSON. Run it with yat's Python."""

from yat.cli.doors import interaction_stats

if __name__ == "__main__":
    interaction_stats()
