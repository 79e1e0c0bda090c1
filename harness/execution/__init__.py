"""Languages, building, confinement, launching and the worker pool: facts, and no verdicts."""
