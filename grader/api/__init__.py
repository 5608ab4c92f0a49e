"""One thin module for each use case."""
