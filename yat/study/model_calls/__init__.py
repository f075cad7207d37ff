"""Opens the model client, asks it for JSON, and counts what it costs."""
