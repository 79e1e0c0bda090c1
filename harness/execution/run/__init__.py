"""Running a built program under limits."""
