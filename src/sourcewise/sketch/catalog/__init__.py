"""Sketches kept on disk, so that each source is read once."""
