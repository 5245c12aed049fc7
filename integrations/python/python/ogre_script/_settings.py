"""Converts a call's arguments to settings. The Rust library validates them."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from . import _native

Path = str | os.PathLike[str]
Paths = Path | Iterable[Path]


def texts(value: Any) -> list[str]:
    """The values of an option as flags would give them: a table's are `NAME=VALUE`."""
    if value is None:
        return []
    if isinstance(value, str | bytes | os.PathLike):
        return [os.fsdecode(value)]
    if isinstance(value, Mapping):
        return [f"{name}={text}" for name, item in value.items() for text in texts(item)]
    if isinstance(value, Iterable):
        return [text for item in value for text in texts(item)]
    return [str(value)]


def settings(paths: list[str], options: Mapping[str, object]) -> _native.Settings:
    values = {key.replace("_", "-"): texts(value) for key, value in options.items()}
    config = values.pop("config", [])
    values.pop("no-config", None)
    if len(config) > 1:
        raise ValueError("`config` takes one file")
    # Text that is compiled by itself lies in no project's folder.
    no_config = bool(options.get("no_config")) or not paths
    return _native.Settings(paths, config[0] if config else None, no_config, list(values.items()))


def project_settings(paths: list[str], options: Mapping[str, object]) -> _native.Settings:
    """The same, for a call that has nothing to work on without files."""
    if not paths and options.get("config") is None:
        found = None if options.get("no_config") else _native.nearest_project_file()
        if found is None:
            raise ValueError("name a path, or a project file with `config`")
        options = {**options, "config": found}
    return settings(paths, options)
