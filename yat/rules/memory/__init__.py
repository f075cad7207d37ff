"""What yat remembers of a learner: facts, habits, the profile and the notebook."""
