"""Compiles, checks, mends and converts OGRE's scripts without the engine.

>>> import ogre_script
>>> project = ogre_script.compile_source("material Wall { receive_shadows off }")
>>> project.materials["Wall"].receive_shadows
False
"""

from . import _native, geometry, model
from ._changes import Changes, FileChange, convert_sdf, fix, format, upgrade
from ._findings import Dependency, Diagnostic
from ._project import PackError, Project, check, compile, compile_source

__version__: str = _native.VERSION

__all__ = [
    "Changes",
    "Dependency",
    "Diagnostic",
    "FileChange",
    "PackError",
    "Project",
    "check",
    "compile",
    "compile_source",
    "convert_sdf",
    "fix",
    "format",
    "geometry",
    "model",
    "upgrade",
]
