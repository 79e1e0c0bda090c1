"""The facts of a run and a check of its output make a verdict."""
