"""Files that are built into, or run beside, a program under test."""
