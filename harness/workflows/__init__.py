"""Diff, stress, shrink, grade and audit. They use a problem's parts, wherever those came from."""
