"""A project's property for each kind of definition, made from the library's own schema."""

import re

from . import _native
from ._definitions import Definitions
from ._record import CLASSES, Record
from ._schema import KINDS


class Kinds:
    def __init__(self, native: _native.Project) -> None:
        self._native = native
        self._kinds: dict[str, Definitions[Record]] = {}


def _property(class_name: str) -> property:
    # The library's word for the kind `SharedParams` is `shared_params`.
    kind = re.sub(r"\B(?=[A-Z])", "_", class_name).lower()

    def get(project: Kinds) -> Definitions[Record]:
        if kind not in project._kinds:
            project._kinds[kind] = Definitions(project._native, kind, CLASSES[class_name])
        return project._kinds[kind]

    return property(get)


for _key, _class_name in KINDS.items():
    setattr(Kinds, _key, _property(_class_name))
