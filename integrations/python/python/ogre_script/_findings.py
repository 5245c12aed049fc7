"""The two records that know more than their JSON."""

import json
import pathlib

from . import model


class Diagnostic(model.Diagnostic):
    """An error or a warning. `str` gives it as the command prints it."""

    __slots__ = ("_text",)

    def __init__(self, data: str, text: str) -> None:
        super().__init__(json.loads(data))
        self._text = text

    def __str__(self) -> str:
        return self._text


class Dependency(model.Dependency):
    """A file or a definition that is needed."""

    __slots__ = ("_path",)

    def __init__(self, data: str, path: pathlib.Path | None) -> None:
        super().__init__(json.loads(data))
        self._path = path

    @property
    def path(self) -> pathlib.Path | None:
        """Its place on disk, or `None` if it is missing. The path may lead into a zip."""
        return self._path


def diagnostics_of(described: list[tuple[str, str]]) -> tuple[Diagnostic, ...]:
    return tuple(Diagnostic(data, text) for data, text in described)
