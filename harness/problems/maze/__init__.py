"""The built-in problem: Children of the Candy Corn (POJ 3083)."""
