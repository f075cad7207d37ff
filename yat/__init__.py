"""yat, your AI tutor.

Programs rely on the `yat` command, its JSON and the documented tables (docs/reference/commands.md).
The Python API is `yat.api` and `__version__` (docs/reference/python.md). Every other module is private.
"""

__all__ = ["__version__"]
__version__ = "0.1.0"
