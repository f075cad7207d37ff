"""The tutor's door to the engine: mastery, practice, profile, reading and notebook. Run it with yat's Python."""

from yat.cli.doors import ontology

if __name__ == "__main__":
    ontology()
