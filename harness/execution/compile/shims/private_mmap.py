"""Runs before a Python program that uses `mmap`, in that program's interpreter.

`mmap(-1, n)` asks for shared memory, which confinement denies since it can be held without being
counted. To a program that cannot start another process, private memory is the same.
"""

from __future__ import annotations

import mmap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class PrivateWhenAnonymous(mmap.mmap):
    def __new__(cls, fileno: int, length: int, *more: Any, **named: Any) -> Any:
        if fileno == -1:
            more, named = (), {"flags": mmap.MAP_PRIVATE}
        return super().__new__(cls, fileno, length, *more, **named)


vars(mmap)["mmap"] = PrivateWhenAnonymous
