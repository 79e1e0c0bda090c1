"""What a problem is to the workflows, and the three kinds: maze, programs and package."""
