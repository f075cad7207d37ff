"""Lessons inside Claude Code, where hooks take the turns and Claude Code calls the model."""
