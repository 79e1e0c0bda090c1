"""The search for a smaller failure: one loop, its state, and passes."""
