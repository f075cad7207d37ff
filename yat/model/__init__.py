"""The model client and its traces."""
