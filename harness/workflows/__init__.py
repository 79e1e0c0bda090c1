"""Diff, stress, shrink, grade and audit. They know a Problem, and never which one."""
