"""Errors meant for the instructor. Anything else that is raised is a fault of ours and keeps its traceback."""


class GraderError(Exception):
    """A problem that the user can put right. The message names the cause and the remedy."""


def require_one_of(name: str, value: object, known: tuple[object, ...]) -> None:
    """A misspelt value in a call must not pass for one of the others."""
    if value not in known:
        raise GraderError(f"{name} cannot be {value!r}. Use one of: {', '.join(map(repr, known))}.")


class RefusedError(GraderError):
    """Its message is for a student, in the assignment's language, and names nothing that is not theirs."""
