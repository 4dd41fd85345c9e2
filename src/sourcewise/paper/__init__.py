"""`method="paper"`: Algorithm 1, with a file for each of its steps."""
