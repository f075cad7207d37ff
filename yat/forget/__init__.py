"""`yat forget`: finds a lesson, a source or an env, with all that was derived from it, and erases it."""
