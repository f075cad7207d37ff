"""yat, your AI tutor.

Programs rely on the `yat` command, its JSON and the documented tables (docs/commands.md).
The Python API is `yat.api` and `__version__` (docs/python.md): every other module is private and may change.
"""

__all__ = ["__version__"]
__version__ = "0.1.0"
