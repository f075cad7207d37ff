"""`yat evals` and `yat demo`."""
