"""Gradescope's autograder: `exporting` writes its zip, and `python -m grader.api.autograder` runs inside it."""
