"""The tutor's commands for mastery, practice, profile, reading and notebook. Run it with yat's Python."""

try:
    from yat.cli.chat.harness_scripts import ontology
except ModuleNotFoundError as error:
    raise SystemExit(f"{error}. Run this with the Python that yat is installed in.") from None

if __name__ == "__main__":
    ontology()
