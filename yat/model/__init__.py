"""The client for Claude, or for any server with the same API."""
