"""The Settings screen: the model, spending, export and erasure."""
