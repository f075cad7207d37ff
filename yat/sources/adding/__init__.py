"""What `yat add` does with what the learner names, and what it says of it."""
