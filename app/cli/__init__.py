"""The `wordlens` command."""

from .arguments import main

__all__ = ["main"]
