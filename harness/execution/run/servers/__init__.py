"""Programs that run inside a confined process, and never in the harness."""
