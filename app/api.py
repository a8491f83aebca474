"""The app's public Python API: serving it inside another program, and exporting figures."""

from .exports import export_files
from .factory import create_app
from .settings import Settings

__all__ = ["Settings", "create_app", "export_files"]
