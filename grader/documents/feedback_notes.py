"""Which of a student's marks call for a worked solution, and what their notes may say."""

import re
from collections.abc import Sequence
from dataclasses import replace

from grader.documents.results import Mark
from grader.formula.plain import plain_markdown
from grader.marking.typed import option_words
from grader.phrases import Phrases
from grader.spec.model import Question
from grader.spec.variant import Variant
from grader.spec.wording import Wording

_SHORTEST_STEM = 4  # letters, so that "curv" finds both curve and curved


def is_missed(mark: Mark) -> bool:
    """Points lost only to lateness, or to an earlier slip that was rightly carried on, leave nothing to learn."""
    return not mark.review and mark.points < mark.max_points and mark.verdict not in ("correct", "follow_through")


def note_while_withheld(question: Question, mark: Mark, variant: Variant, say: Phrases) -> str:
    """Without an author's words that hold values, or that speak of another option than the one they belong to."""
    is_by_method = mark.verdict == "mistake" or (question.kind == "interval" and mark.mistake)
    if is_by_method and any(each.message.names for each in question.mistakes):
        return say("This matches a known wrong method.")
    note = mark.note
    for option, reason in zip(question.choices, question.reasons, strict=True):
        sentence = plain_markdown(Wording(variant.problem, variant.evaluation, say).line(reason)) if reason else ""
        others = [each for each in question.choices if each != option]
        if reason and (reason.names or any(_speaks_of(sentence, other, option) for other in others)):
            note = note.replace(f" {sentence}", "")
    return note


def _speaks_of(sentence: str, option: str, own_option: str) -> bool:
    """Whether it has all of the option, or the start of a word that sets the option apart from its own."""
    said, words, own = option_words(sentence), option_words(option), option_words(own_option)
    stems = {word[:_SHORTEST_STEM] for word in words if len(word) >= _SHORTEST_STEM}
    stems -= {word[:_SHORTEST_STEM] for word in own}
    return f" {' '.join(words)} " in f" {' '.join(said)} " or any(word[:_SHORTEST_STEM] in stems for word in said)


def lateness_apart(marks: Sequence[Mark], say: Phrases) -> tuple[list[Mark], list[str]]:
    """The marks without the remark on lateness that ends their notes, and each such remark once."""
    with_penalty = re.escape(say("Handed in late: {share}% is taken off.")).replace(r"\{share\}", "[0-9.,]+")
    remark = re.compile(f"(?:{re.escape(say('Handed in late.'))}|{with_penalty})$")
    labels: dict[str, list[str]] = {}
    shortened = []
    for mark in marks:
        if found := remark.search(mark.note):
            labels.setdefault(found[0], []).append(mark.label)
            mark = replace(mark, note=mark.note[: found.start()].strip())
        shortened.append(mark)
    answered = [mark.label for mark in marks if mark.submitted]
    notices = [
        text if late == answered else say("{remark} This applies to {labels}.", remark=text, labels=", ".join(late))
        for text, late in labels.items()
    ]
    return shortened, notices
