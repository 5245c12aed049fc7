"""Compiling, and what can be asked of the result."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from . import _native, model
from ._definitions import Definition, Definitions
from ._findings import Dependency, Diagnostic, diagnostics_of
from ._settings import Path, Paths, project_settings, settings, texts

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
    """Like `compile`, with all that OGRE would say about meshes, shaders and images too."""
    return Project(_native.check(project_settings(texts(paths), options)))


def compile_source(text: str, *, name: str = "<text>", **options: Unpack[Options]) -> Project:
    """Compiles one script, which diagnostics call `name`. `include` supplies its imports."""
    return Project(_native.compile_source(settings([], options), name, text))


class Project:
    """What was compiled. Errors do not empty it: all that was intact is here.

    Each kind of definition is a read-only mapping by name.
    """

    def __init__(self, native: _native.Project) -> None:
        self._native = native
        self._kinds: dict[str, Mapping[str, Any]] = {}

    @cached_property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        """The errors and warnings, in order of file and position."""
        return diagnostics_of(self._native.diagnostics())

    @property
    def has_errors(self) -> bool:
        return self._native.has_errors()

    @property
    def materials(self) -> Mapping[str, model.Material]:
        return self._of_kind("material", model.Material)

    @property
    def programs(self) -> Mapping[str, model.Program]:
        return self._of_kind("program", model.Program)

    @property
    def samplers(self) -> Mapping[str, model.Sampler]:
        return self._of_kind("sampler", model.Sampler)

    @property
    def shared_params(self) -> Mapping[str, model.SharedParams]:
        return self._of_kind("shared_params", model.SharedParams)

    @property
    def particle_systems(self) -> Mapping[str, model.ParticleSystem]:
        return self._of_kind("particle_system", model.ParticleSystem)

    @property
    def compositors(self) -> Mapping[str, model.Compositor]:
        return self._of_kind("compositor", model.Compositor)

    @property
    def fonts(self) -> Mapping[str, model.Font]:
        return self._of_kind("font", model.Font)

    @property
    def overlays(self) -> Mapping[str, model.Overlay]:
        return self._of_kind("overlay", model.Overlay)

    @property
    def overlay_elements(self) -> Mapping[str, model.OverlayElement]:
        return self._of_kind("overlay_element", model.OverlayElement)

    @property
    def datablocks(self) -> Mapping[str, model.Datablock]:
        return self._of_kind("datablock", model.Datablock)

    @property
    def compositor_nodes(self) -> Mapping[str, model.CompositorNode]:
        return self._of_kind("compositor_node", model.CompositorNode)

    @property
    def shadow_nodes(self) -> Mapping[str, model.ShadowNode]:
        return self._of_kind("shadow_node", model.ShadowNode)

    @property
    def workspaces(self) -> Mapping[str, model.Workspace]:
        return self._of_kind("workspace", model.Workspace)

    @property
    def untyped(self) -> tuple[model.Untyped, ...]:
        """The top-level objects of other classes, such as a plug-in's, as they are written."""
        return tuple(map(model.Untyped, json.loads(self._native.untyped())))

    def to_dict(self) -> dict[str, Any]:
        """Everything as plain data, just as `compile --format json` prints it."""
        return dict(json.loads(self._native.document()))

    def dependencies(self, of: str | None = None) -> tuple[Dependency, ...]:
        """What the project needs, or the definition or mesh called `of`; else `KeyError`."""
        found = self._native.dependencies(of)
        if found is None:
            raise KeyError(of)
        return tuple(Dependency(*it) for it in found)

    def unused(self, *, materials: bool = False) -> tuple[Dependency, ...]:
        """The images, shaders, abstract objects and, if asked, materials that nothing names."""
        return tuple(Dependency(*it) for it in self._native.unused(materials))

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

    def __repr__(self) -> str:
        return f"<Project: {self._native.summary()}>"

    def _of_kind(self, kind: str, record: type[Definition]) -> Mapping[str, Definition]:
        if kind not in self._kinds:
            self._kinds[kind] = Definitions(self._native, kind, record)
        return self._kinds[kind]
