"""A lesson inside Claude Code: the same engine, with its turns taken by hooks and its model out of reach."""
