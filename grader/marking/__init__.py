"""Reading answers, accepted ranges and verdicts. Nothing here knows a particular solver, or reads a file."""
