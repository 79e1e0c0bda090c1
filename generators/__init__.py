"""The maze type and the ways to make mazes.

Public: `Maze` here, and `generators.strategies.mazes`. The other modules are private.
"""

from generators.maze import Maze

__all__ = ["Maze"]
