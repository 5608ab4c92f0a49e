"""Gradescope's files: the autograder's zip, what it is told of a submission, and the results that it writes."""
