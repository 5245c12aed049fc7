"""Compiling, and what can be asked of the result."""

from __future__ import annotations

import json
import os
import warnings
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

from . import _native, model
from ._findings import Dependency, Diagnostic, diagnostics_of
from ._kinds import Kinds
from ._settings import Path, Paths, project_settings, settings, texts
from .geometry import Geometry, Skeleton

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import Options


def compile(*paths: Paths, **options: Unpack[Options]) -> Project:
    """Builds every definition in scripts, folders, zips or `resources.cfg` files.

    The options are the command's, with `_` for `-`. A mistake in a script is a diagnostic.
    A missing path raises `FileNotFoundError`, and a bad option `ValueError`.
    """
    return Project(_native.compile(project_settings(texts(paths), options)))


def check(*paths: Paths, **options: Unpack[Options]) -> Project:
    """Like `compile`, but also checks the meshes, shaders and images as OGRE loads them."""
    return Project(_native.check(project_settings(texts(paths), options)))


def compile_source(text: str, *, name: str = "<text>", **options: Unpack[Options]) -> Project:
    """Compiles one script, which diagnostics call `name`. `include` supplies its imports."""
    return Project(_native.compile_source(settings([], options), name, text))


class PackError(ValueError):
    """A package would have errors, so it was not written. `diagnostics` has its warnings too."""

    def __init__(self, diagnostics: tuple[Diagnostic, ...]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))


class Project(Kinds):
    """The compiled definitions. If there are errors, it still has all that could be compiled.

    Each kind of definition is a read-only mapping by name.
    """

    @cached_property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        """The errors and warnings, in order of file and position."""
        return diagnostics_of(self._native.diagnostics())

    @property
    def has_errors(self) -> bool:
        return self._native.has_errors()

    @property
    def untyped(self) -> tuple[model.Untyped, ...]:
        """The top-level objects of other classes, such as a plug-in's, as they are written."""
        return tuple(map(model.Untyped, json.loads(self._native.untyped())))

    def to_dict(self) -> dict[str, Any]:
        """Everything as plain data, just as `compile --format json` prints it."""
        return dict(json.loads(self._native.document()))

    def dependencies(
        self, of: Paths | None = None, *, whole_scripts: bool = False
    ) -> tuple[Dependency, ...]:
        """Lists what the project needs, or only what the names in `of` need.

        `of` can name definitions, meshes and scenes. An unknown name raises `KeyError`.
        `whole_scripts` adds what the rest of their scripts need, so that the listed files load.
        """
        found = self._native.dependencies(None if of is None else texts(of), whole_scripts)
        return tuple(Dependency(*it) for it in found)

    def pack(self, of: Paths, output: Path) -> tuple[Diagnostic, ...]:
        """Writes a zip or a folder with just what the definitions, meshes and scenes `of` need.

        It returns the package's warnings. If there would be errors, it raises `PackError` and
        writes nothing. An unknown name raises `KeyError`.
        """
        is_written, described = self._native.pack(texts(of), os.fspath(output))
        if not is_written:
            raise PackError(diagnostics_of(described))
        return diagnostics_of(described)

    def unused(self, *, materials: bool = False, meshes: bool = False) -> tuple[Dependency, ...]:
        """The images, shaders, bases and, if asked, materials and meshes that nothing names.

        A file that cannot be read gives a warning, and nothing that it could name is listed.
        """
        found, gaps = self._native.unused(materials, meshes)
        for gap in diagnostics_of(gaps):
            warnings.warn(str(gap), stacklevel=2)
        return tuple(Dependency(*it) for it in found)

    def geometry(self, mesh: Path) -> Geometry:
        """The vertices, faces and poses of one of the project's meshes, by its name or its path.

        A mesh that is not there raises `FileNotFoundError`, and a damaged one `ValueError`.
        """
        return cast(Geometry, json.loads(self._native.geometry(os.fspath(mesh))))

    def skeleton(self, skeleton: Path) -> Skeleton:
        """The bones and animations of a skeleton, which is found as `geometry` finds a mesh."""
        return cast(Skeleton, json.loads(self._native.skeleton(os.fspath(skeleton))))

    def export_model(
        self, model: Path, output: Path, *, embed: bool = False
    ) -> tuple[Diagnostic, ...]:
        """Writes a mesh or a scene as `.glb` or `.gltf`, and returns what is missing or lost.

        `model` is found as in `geometry`. `embed` puts the images inside a `.gltf` too.
        """
        return diagnostics_of(self._native.export_model(os.fspath(model), os.fspath(output), embed))

    def export_models(self, folder: Path) -> tuple[Diagnostic, ...]:
        """Writes each mesh to a `.glb` of its own, and returns what is missing, damaged or lost."""
        return diagnostics_of(self._native.export_models(os.fspath(folder)))

    def export_gltf(
        self, output: Path, *, into: Path | None = None, embed: bool = False, preview: bool = False
    ) -> tuple[Diagnostic, ...]:
        """Writes the materials as `.gltf` or `.glb`, and returns what could not be carried over.

        `into` is a model whose materials are filled in by name. `embed` puts the images inside
        the file, and `preview` adds a swatch for each material.
        """
        if into is not None and preview:
            raise ValueError("`preview` cannot be used with `into`")
        source = None if into is None else os.fspath(into)
        return diagnostics_of(self._native.export_gltf(os.fspath(output), source, embed, preview))

    def export_mtl(self, output: Path) -> tuple[Diagnostic, ...]:
        """Writes a Wavefront material library, and returns what could not be carried over."""
        return diagnostics_of(self._native.export_mtl(os.fspath(output)))

    def export_datablocks(self, output: Path) -> tuple[Diagnostic, ...]:
        """Writes a `.material.json` for Ogre-Next, and returns what could not be carried over."""
        return diagnostics_of(self._native.export_datablocks(os.fspath(output)))

    def __repr__(self) -> str:
        return f"<Project: {self._native.summary()}>"
