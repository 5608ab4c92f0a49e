"""Errors meant for the instructor. Anything else that is raised is a fault of ours and keeps its traceback."""


class GraderError(Exception):
    """A problem that the user can put right. The message names the cause and the remedy."""
