"""Checks that prove a mistake with no right answer to compare with. Each has a module."""
