"""Commands that get sheets to students, and grades to other systems."""

import os
from pathlib import Path
from typing import Annotated, Literal

import typer

import grader
from grader.cli.console import (
    Address,
    Columns,
    Folder,
    NoPdf,
    SpecFile,
    StudentId,
    column_names,
    counted,
    progress_bars,
    say,
    say_notes,
)
from grader.commands import command

PASSWORD = "GRADER_SMTP_PASSWORD"
IncludeIncomplete = Annotated[bool, typer.Option("--include-incomplete", help="Also those who await review.")]


def build(
    spec: SpecFile,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The assignment folder: new, or built before.")],
    roster: Annotated[Path | None, typer.Option(metavar="FILE", help="A class list, or an LMS export.")] = None,
    copies: Annotated[int | None, typer.Option(metavar="N", help="Anonymous sheets, each with a code.")] = None,
    column: Columns = None,
    no_pdf: NoPdf = False,
    reissue: Annotated[bool, typer.Option("--reissue", help="Draw anew for problems whose data changed.")] = False,
    retitle: Annotated[bool, typer.Option("--retitle", help="It is the same homework under a new title.")] = False,
    same_person: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="This student has only changed their name. Repeatable.")
    ] = None,
) -> None:
    """Issue each student's data, and write sheets and keys."""
    with progress_bars() as progress:
        built = grader.build(
            spec,
            out,
            roster=roster,
            copies=copies,
            columns=column_names(column),
            pdf=not no_pdf,
            reissue=reissue,
            retitle=retitle,
            same_person=same_person or (),
            progress=progress,
        )
    say_notes(built.notes)
    say(f"{out} has {counted(built.students, 'student')}, {built.new_students:,} of them new.")
    if not no_pdf:
        say(f"Wrote the sheet and key of {counted(built.printed, 'student')}.")
        say(f"  Hand out  {out / 'sheets'}, or print {out / 'print' / 'sheets.pdf'}")
    say(f"  Keep      {out / 'keys'}\n  Then run  {command('grade', out).strip('`')} FILES")


def make_up(folder: Folder, student: StudentId, no_pdf: NoPdf = False) -> None:
    """Issue one student fresh data, for a make-up."""
    with progress_bars() as progress:
        built = grader.make_up(folder, student, pdf=not no_pdf, progress=progress)
    say_notes(built.notes)
    say(f"{student} has new data in {folder}. Their earlier answers are kept, and no longer count.")
    say(f"{command('undo', folder)} takes this back.")


def send(
    folder: Folder,
    what: Annotated[Literal["sheets", "links", "feedback"], typer.Argument(help="What each student gets.")] = "sheets",
    host: Annotated[str, typer.Option(envvar="GRADER_SMTP_HOST", help="Your mail server.")] = "",
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="587, or 465 with --security ssl.")] = None,
    user: Annotated[
        str,
        typer.Option(envvar="GRADER_SMTP_USER", help=f"The password is asked for, or read from {PASSWORD}."),
    ] = "",
    sender: Annotated[str, typer.Option("--from", help="Your address. By default, the user.")] = "",
    security: Annotated[
        Literal["starttls", "ssl", "none"], typer.Option(help="none is for this computer only.")
    ] = "starttls",
    subject: Annotated[str, typer.Option(help="In the place of the usual subject.")] = "",
    message: Annotated[str, typer.Option(help="In the place of the usual text. {name} is filled in.")] = "",
    domain: Annotated[str, typer.Option(help="Mail to login@DOMAIN where the roster has no address.")] = "",
    address: Address = "",
    student: Annotated[list[str] | None, typer.Option(metavar="ID", help="Only this student. Repeatable.")] = None,
    again: Annotated[bool, typer.Option("--again", help="Also send what has gone before.")] = False,
    include_incomplete: IncludeIncomplete = False,
    per_minute: Annotated[float, typer.Option(help="The most letters a minute.")] = 30,
    confirm: Annotated[bool, typer.Option("--confirm", help="Really send. Without it, only a preview.")] = False,
) -> None:
    """Mail each student their own sheet, link or feedback."""
    server = None
    if confirm and host:
        password = user and (os.environ.get(PASSWORD) or typer.prompt(f"Password for {user}", hide_input=True))
        server = grader.Server(host, port or (465 if security == "ssl" else 587), user, password, security)
    with progress_bars() as progress:
        mailing = grader.send(
            folder,
            what,
            server,
            sender or user,
            confirm=confirm,
            subject=subject,
            message=message,
            students=student or (),
            again=again,
            include_incomplete=include_incomplete,
            per_minute=per_minute,
            domain=domain,
            address=address,
            progress=progress,
        )
    if not confirm and (letter := mailing.example):
        say(f"To: {letter.to}\nSubject: {letter.subject}\n\n{letter.body}")
        for recipient, files in mailing.waiting:
            say(f"  {recipient.title}: {', '.join(files) or 'their link'}")
    say_notes(mailing.notes)
    say_notes(f"nothing for {each}" for each in mailing.left_out)
    for failure in mailing.failed:
        say(f"Not sent to {failure}")
    before = f", {mailing.sent_before} sent before" if mailing.sent_before else ""
    if mailing.changed:
        say(f"Note: the files or the address of {counted(mailing.changed, 'student')} changed since their last letter.")
    if not confirm:
        say(f"Preview only: {counted(len(mailing.waiting), 'letter')} to send{before}. Add --confirm to send.")
        return
    say(f"Sent {counted(len(mailing.sent), 'letter')}{before}, {len(mailing.failed) + len(mailing.waiting)} not sent.")
    if mailing.waiting:
        say("Sending stopped early. The next run goes on from there.")
    raise typer.Exit(1 if mailing.failed else 0)


def export(
    folder: Folder,
    to: Annotated[
        str,
        typer.Option(
            metavar="FORMAT",
            help="Grades: canvas, moodle, blackboard, brightspace, xlsx. To hand out: links, mail-merge, moodle-zip. "
            "Online quizzes: moodle-xml, canvas-qti. An autograder: gradescope.",
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="PATH", help="The file to write.")],
    gradebook: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Your own export from that system. By default, the roster."),
    ] = None,
    column: Annotated[str | None, typer.Option(metavar="HEADING", help="Its column to fill.")] = None,
    include_incomplete: IncludeIncomplete = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace grades typed into Moodle too.")] = False,
    what: Annotated[Literal["sheets", "feedback"], typer.Option(help="For mail-merge and moodle-zip.")] = "sheets",
    variants: Annotated[int | None, typer.Option(min=1, help="For quizzes: how many of each problem.")] = None,
    address: Address = "",
) -> None:
    """Write a gradebook, files to hand out, or an online quiz."""
    with progress_bars() as progress:
        exported = grader.export(
            folder,
            to,
            out,
            gradebook=gradebook,
            column=column,
            include_incomplete=include_incomplete,
            overwrite=overwrite,
            what=what,
            variants=variants,
            address=address,
            progress=progress,
        )
    say_notes(exported.notes)
    say(f"Wrote {out}, with {counted(exported.count, 'variant' if to in ('moodle-xml', 'canvas-qti') else 'student')}.")
