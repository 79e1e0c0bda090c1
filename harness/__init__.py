"""candycorn's public Python API. Everything else in this package is private."""

from typing import TYPE_CHECKING, Any

from harness.version import __version__

__all__ = ["Answer", "__version__", "solve"]

if TYPE_CHECKING:
    from harness.problems.maze.reference import Answer, solve


def __getattr__(name: str) -> Any:
    # Loaded on first use, as the command line starts here too and must start quickly.
    if name in __all__:
        from harness.problems.maze import reference

        return getattr(reference, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
