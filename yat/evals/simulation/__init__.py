"""A simulated learner, and the demo home that it fills."""
