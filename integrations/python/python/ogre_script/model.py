"""The classes of what a project holds, such as `Material` and `Pass`.

They are made from the library's own schema, so they have every property that it has.
"""

from ._record import CLASSES, Record

globals().update(CLASSES)

__all__ = ["Record", *CLASSES]
