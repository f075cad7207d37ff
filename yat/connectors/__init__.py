"""Other programs and services: those that hold a learner's work, Anki and DeepTutor."""
