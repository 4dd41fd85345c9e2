"""The types and the arithmetic that every other package shares."""
