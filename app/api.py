"""The app's public Python API: serving it inside another program, and exporting figures."""

from ..model.arguments import explain_wrong_types
from .factory import create_app
from .rendering.exports import export_files
from .settings import Settings

__all__ = ["Settings", "create_app", "export_files"]

explain_wrong_types(globals())
