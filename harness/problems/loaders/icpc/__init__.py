"""A problem given by its test files: a plain folder, or an ICPC package, read and written."""
