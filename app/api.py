"""The app's public Python API: serving it inside another program, and exporting figures."""

from .factory import create_app
from .rendering.exports import export_files
from .settings import Settings

__all__ = ["Settings", "create_app", "export_files"]
