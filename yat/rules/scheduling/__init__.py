"""When a point comes back: the ladder, FSRS, and the fit of FSRS to a learner."""
