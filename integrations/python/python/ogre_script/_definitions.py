"""The definitions of one kind."""

import json
import reprlib
from collections.abc import Iterator, Mapping
from typing import TypeVar

from . import _native
from .model import Record

Definition = TypeVar("Definition", bound=Record)


class Definitions(Mapping[str, Definition]):
    """A read-only mapping by name, in load order. Of two with one name, it has the later."""

    def __init__(self, project: _native.Project, kind: str, record: type[Definition]) -> None:
        self._project = project
        self._record = record
        self._indices: dict[str, int] = dict(json.loads(project.names(kind)))

    def __getitem__(self, name: str) -> Definition:
        return self._record(json.loads(self._project.definition(self._indices[name])))

    def __contains__(self, name: object) -> bool:
        return name in self._indices

    def __iter__(self) -> Iterator[str]:
        return iter(self._indices)

    def __len__(self) -> int:
        return len(self._indices)

    def __repr__(self) -> str:
        return f"<{len(self)} of {self._record.__name__}: {reprlib.repr(list(self))}>"
