"""candycorn's version. Cached builds and saved results are keyed by it: raise it when judging
changes.
"""

__version__ = "1.3.0"
