"""Golden cases: playing them, and drafting new ones from real lessons."""
