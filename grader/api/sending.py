"""`send`: mail each student their own sheet, link or feedback, once."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from grader.api.links import class_links
from grader.api.opening import OpenAssignment, StrPath, open_assignment
from grader.api.student_files import Mailed, StudentFiles, bring_up_to_date, note_release, student_files
from grader.course.assignment import now
from grader.course.ledger import recording
from grader.digests import digest
from grader.errors import GraderError, require_one_of
from grader.exchange.mail import Letter, Sender, Server, address_problem
from grader.people import Student
from grader.phrases import Phrases
from grader.store.records import Delivery
from grader.workers import Progress, Workers, no_progress


@dataclass
class Mailing:
    waiting: list[tuple[Student, list[str]]] = field(default_factory=list)  # who would get which files
    sent: list[Student] = field(default_factory=list)
    sent_before: int = 0
    changed: int = 0  # of those owed a letter, how many had an earlier version
    left_out: list[str] = field(default_factory=list)  # they have nothing to get
    failed: list[str] = field(default_factory=list)
    example: Letter | None = None
    notes: list[str] = field(default_factory=list)


def email_of(student: Student, domain: str = "") -> str:
    """Canvas and Blackboard export no addresses, but a login often is one, or is one with the domain."""
    known = student.email or next((each for each in (student.login, student.id) if "@" in each), "")
    return known or (f"{student.login}@{domain.lstrip('@')}" if domain and student.login else "")


def send(
    folder: StrPath,
    what: Mailed,
    server: Server | None = None,
    sender: str = "",
    *,
    confirm: bool = False,
    subject: str = "",
    message: str = "",
    domain: str = "",
    address: str = "",
    students: Collection[str] = (),
    again: bool = False,
    include_incomplete: bool = False,
    per_minute: float = 30,
    progress: Progress = no_progress,
) -> Mailing:
    """Without `confirm` this only says what would be sent. A second run sends only what is still owed.

    `students` narrows it to some. `again` also sends what has gone before, or may have. `domain` makes
    addresses of logins where the roster has none. For `links`, `address` is where students reach the server.
    """
    require_one_of("what", what, ("sheets", "feedback", "links"))
    with (
        open_assignment(folder, "write" if confirm else "trial", progress=progress) as assignment,
        Workers() as workers,
    ):
        mailing = Mailing(notes=assignment.notes)
        if what == "feedback":
            bring_up_to_date(assignment, workers)
        addresses = {key: email_of(each, domain) for key, each in assignment.directory.students.items()}
        chosen = {assignment.find(each).id for each in students}
        if what == "links":
            found = [StudentFiles(each, [], link, link) for each, link in class_links(assignment, address)]
            assignment.store.commit()
        else:
            found, mailing.left_out = student_files(assignment, what, include_incomplete, chosen)
        owed = _owed(assignment, what, found, mailing, addresses, chosen, again)
        letters = [_letter(assignment, what, files, addresses[files.student.id], subject, message) for files in owed]
        mailing.example = letters[0] if letters else None
        if not confirm or not owed:
            mailing.waiting = [(files.student, files.names) for files in owed]
            return mailing
        if server is None or not sender:
            raise GraderError("Sending needs a mail server and your address: give --host and --from.")
        with Sender(server, sender, per_minute=per_minute) as post:
            is_released, errors = False, 0
            for done, (files, letter) in enumerate(zip(owed, letters, strict=True)):
                progress("Sending", done, len(owed))
                try:
                    may_have_gone, errors = _deliver(assignment, post, what, files, letter, mailing), 0
                except GraderError as error:
                    # One address that the server chokes on must not hold up the rest.
                    may_have_gone, errors = False, errors + 1
                    mailing.failed.append(f"{files.student.title}: {error}")
                    if errors > 1 or not post.has_connected:
                        mailing.waiting = [(each.student, each.names) for each in owed[done + 1 :]]
                        break
                if may_have_gone and not is_released:
                    with recording(assignment, f"send {what}", workers, "send"):
                        assignment.store.log_change()
                        note_release(assignment, owed[done:])
                    is_released = True
        return mailing


def _owed(
    assignment: OpenAssignment,
    what: Mailed,
    found: Sequence[StudentFiles],
    mailing: Mailing,
    addresses: Mapping[str, str],
    chosen: Collection[str],
    again: bool,
) -> list[StudentFiles]:
    history = {
        (each.student, each.version): each.status for each in assignment.store.all(Delivery) if each.what == what
    }
    sharing = Counter(map(str.casefold, addresses.values()))
    owed = []
    had_another = {
        each.student for each in assignment.store.all(Delivery) if each.what == what and each.status == "sent"
    }
    for files in found:
        student = files.student
        files = replace(files, version=digest(files.version, addresses[student.id].casefold()))
        status = None if again else history.get((student.id, files.version))
        if chosen and student.id not in chosen:
            continue
        if status == "sent":
            mailing.sent_before += 1
        elif status == "sending":
            mailing.failed.append(_uncertain(student))
        elif cause := address_problem(addresses[student.id]):
            mailing.failed.append(f"{student.title}: {cause}. Mend the roster and build again, or give --domain.")
        elif sharing[addresses[student.id].casefold()] > 1:
            mailing.failed.append(
                f"{student.title}: a classmate has the same address. Mend the roster and build again."
            )
        else:
            owed.append(files)
            mailing.changed += student.id in had_another and not again
    return owed


def _uncertain(student: Student) -> str:
    return f"{student.title}: it may or may not have arrived. Ask, and if not send with --again --student {student.id}"


def _letter(
    assignment: OpenAssignment, what: Mailed, files: StudentFiles, to: str, subject: str, message: str
) -> Letter:
    spec, student = assignment.layout.spec, files.student
    say, title = spec.say, " ".join(filter(None, [spec.course, spec.title]))
    if what == "sheets":
        usual_subject = say("{title}: your sheet", title=title)
        usual = say(
            "Your sheet for {title} is attached. Its data are yours alone. Type your answers into it and save it.",
            title=title,
        )
    elif what == "links":
        usual_subject = say("{title}: your link", title=title)
        usual = say("Answer {title} at this address. It is yours alone, so do not pass it on.", title=title)
    else:
        usual_subject = say("{title}: your feedback", title=title)
        usual = say("Your feedback for {title} is attached.", title=title)
    subject, message = (Phrases()(text, name=student.name, id=student.id) for text in (subject, message))
    body = f"{say('Dear {name},', name=student.name or student.id)}\n\n{message or usual}\n"
    body += f"\n{files.link}\n" if files.link else ""
    return Letter(to, student.name, subject or usual_subject, body, files.contents(assignment))


def _deliver(
    assignment: OpenAssignment, post: Sender, what: Mailed, files: StudentFiles, letter: Letter, mailing: Mailing
) -> bool:
    """Returns whether the letter may have gone."""
    store, student = assignment.store, files.student
    # Recorded first: if the command is killed in mid-letter, the next run must not send it twice.
    store.put([Delivery(student.id, what, files.version, "sending", now())])
    store.commit()
    try:
        with assignment.folder.ledger_open_to_others():
            outcome = post.send(letter)
    except GraderError:
        store.put([Delivery(student.id, what, files.version, "refused", now())])
        store.commit()
        raise
    if outcome.status == "uncertain":
        mailing.failed.append(_uncertain(student))
        return True
    store.put([Delivery(student.id, what, files.version, outcome.status, now())])
    store.commit()
    if outcome.status == "sent":
        mailing.sent.append(student)
    else:
        mailing.failed.append(f"{student.title}: refused ({outcome.reason}). The next run tries again.")
    return outcome.status == "sent"
