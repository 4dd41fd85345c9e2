"""One run: from a job, through a method, to its result."""
