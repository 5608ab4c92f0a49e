"""The formula language: parse, evaluate exactly, print as LaTeX."""
