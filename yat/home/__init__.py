"""The learner's home: paths, settings, env specs and harness files."""
