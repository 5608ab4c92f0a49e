"""One student's file as named entries, whether PDF fields, lines of text or keys."""

from collections.abc import Iterator, Sequence

from grader.exchange.columns import find_roles
from grader.exchange.identity import Identity
from grader.exchange.submissions.model import Item, ReadOptions, Submission, Unusable, Upload, digest_of
from grader.exchange.submissions.questions import Questions
from grader.exchange.submissions.table import identity_in

Entry = tuple[str, str]

_QUOTED = 60
_ABOUT_THE_WORK = {"assignment", "course", "title"}


def read_entries(
    entries: Sequence[Entry],
    upload: Upload,
    outer: Identity,
    questions: Questions,
    options: ReadOptions,
    *,
    if_empty: str,
) -> Iterator[Item]:
    """A submission, and an item for review where something in the file was left unread.

    A time that students write themselves is no evidence, so none is taken.
    """
    # An escape in JSON or YAML can spell half a character, which nothing downstream could store.
    entries = [(key, text.encode(errors="replace").decode()) for key, text in entries]
    filled = [(key, text.strip(), questions.find(key)) for key, text in entries if text.strip()]
    others = [(key, text) for key, text, name in filled if name is None]
    roles = find_roles([key for key, _ in others], options.columns)
    identity = identity_in([text for _, text in others], roles, outer)
    answers: dict[str, str] = {}
    for key, text, name in filled:
        if name and answers.setdefault(name, text) != text:
            yield upload.unusable(f"it gives two different answers to {key}. Keep one of them", identity)
            return
    understood = {index for role in roles.keys() - {"answer", "question"} for index in roles[role]}
    unread = [
        f"{key}: {text}" if key else text
        for index, (key, text) in enumerate(others)
        if index not in understood and key.casefold() not in _ABOUT_THE_WORK
    ]
    if not answers:
        yield upload.unusable(if_empty, identity)
        return
    digest = upload.digest_for(identity)
    yield Submission(upload.source, digest, identity, answers, None, upload.late, upload.digest)
    if unread:
        quoted = ", ".join(repr(text[:_QUOTED]) for text in unread[:3]) + (" and more" if unread[3:] else "")
        reason = f"the rest was read, but this names no question and was not marked: {quoted}"
        yield Unusable(upload.source, digest_of(digest, "unread"), reason, identity, upload.late)
