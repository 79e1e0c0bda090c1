"""One module for each kind of rule: its check, and the bounds and conditions that it implies.

rule.py has what they share, and kinds.py says which kind a line of a spec is.
"""
