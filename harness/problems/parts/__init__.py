"""The parts of a `Problem`. Each is a frozen record, and none of them refers to another."""
