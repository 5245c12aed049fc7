"""Changes to files, which can be shown before they are applied."""

from __future__ import annotations

import pathlib
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from . import _native
from ._findings import Diagnostic, diagnostics_of
from ._settings import Paths, project_settings, settings, texts

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import Options, SdfOptions


def format(*paths: Paths, **options: Unpack[Options]) -> Changes:
    """Tidies indentation, braces and spacing. Scripts in zips are left out."""
    return Changes(_native.format(project_settings(texts(paths), options)))


def fix(*paths: Paths, unsafe_fixes: bool = False, **options: Unpack[Options]) -> Changes:
    """Plans the fixes that do not change the compiled result.

    `unsafe_fixes` adds the fixes that guess what the author meant.
    """
    return Changes(_native.fix(project_settings(texts(paths), options), unsafe_fixes))


def upgrade(*paths: Paths, **options: Unpack[Options]) -> Changes:
    """Rewrites an OGRE 1.10 project so that OGRE 14 gets the same result from it."""
    return Changes(_native.upgrade(project_settings(texts(paths), options)))


def convert_sdf(
    *paths: Paths, model_path: Paths = (), resource_path: Paths = (), **options: Unpack[SdfOptions]
) -> Changes:
    """Converts the scripts, colours and lights of Gazebo Classic's files for new Gazebo.

    A file that is not XML raises `ValueError`.
    """
    named = texts(paths)
    if not named:
        raise ValueError("name a path")
    for key in options.keys() - {"dialect", "encoding", "allow", "deny", "config", "no_config"}:
        raise ValueError(f"`convert_sdf` has no option `{key}`")
    chosen = settings(named, options)
    return Changes(_native.convert_sdf(chosen, texts(model_path), texts(resource_path)))


class FileChange(NamedTuple):
    """The old and the new bytes of one file. A new file has no old ones."""

    path: pathlib.Path
    before: bytes | None
    after: bytes

    def __repr__(self) -> str:
        return f"<FileChange: {self.path}>"


class Changes:
    """Changes to files that have not been written yet. The object is false if it is empty."""

    def __init__(self, native: _native.Changes) -> None:
        self._native = native

    @cached_property
    def files(self) -> tuple[FileChange, ...]:
        return tuple(FileChange(*file) for file in self._native.files())

    @cached_property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        """What was refused or lost, and what is left for a person to do."""
        return diagnostics_of(self._native.diagnostics())

    @property
    def summary(self) -> list[str]:
        """After an upgrade, the work that is left, with a line or a few for each kind."""
        return self._native.summary()

    def diff(self) -> str:
        """A unified diff of the files that exist. Bytes that are not UTF-8 show as `\\xNN`."""
        return self._native.diff().decode(errors="backslashreplace")

    def apply(self) -> None:
        """Writes all the files, or none of them.

        Raises `OSError` if a file cannot be written, or has changed since it was read.
        """
        self._native.apply()

    def __bool__(self) -> bool:
        return bool(self.files)

    def __repr__(self) -> str:
        return f"<Changes: {[str(file.path) for file in self.files]}>"
