"""The input spec: parse it, validate by it, generate from it, shrink under it, and learn one.

model.py, values.py, rules.py and reading.py are also joined into the validator that `export`
writes, so they import only the standard library and each other, and run on Python 3.9.
"""
