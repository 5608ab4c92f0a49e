"""What the commands share: messages, progress bars and common options."""

import io
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Annotated

import typer

from grader.errors import GraderError

SpecFile = Annotated[Path, typer.Argument(metavar="SPEC", help="The YAML spec.")]
Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The assignment folder.")]
StudentId = Annotated[str, typer.Argument(metavar="STUDENT", help="An id, email, login or sheet code.")]
Address = Annotated[str, typer.Option(metavar="URL", help="Where students reach `grader serve`. It is remembered.")]
NoPdf = Annotated[bool, typer.Option("--no-pdf", help="Write no PDF files.")]
Columns = Annotated[
    list[str] | None,
    typer.Option("--column", metavar="ROLE=HEADING", help="Name a column: id=Matrikelnummer, or 1a=Mean. Repeatable."),
]
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(text: str = "", *, err: bool = False) -> None:
    # Names and answers come from other people, and must not steer the terminal.
    typer.echo(_CONTROL.sub("?", text), err=err)


def say_notes(notes: Iterable[str]) -> None:
    for note in notes:
        say(f"Note: {note}")


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"


def column_names(options: list[str] | None) -> dict[str, str]:
    pairs = [option.partition("=") for option in options or ()]
    if not all(heading for _, _, heading in pairs):
        raise GraderError("Write --column as ROLE=HEADING, such as --column id=Matrikelnummer.")
    return {role.strip(): heading.strip() for role, _, heading in pairs}


def reporting(command: Callable[..., None]) -> Callable[..., None]:
    """A user's mistake gives a message. A fault of ours keeps its traceback."""

    @wraps(command)
    def run(**arguments: object) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")  # a legacy console cannot show every name
        try:
            command(**arguments)
        except GraderError as error:
            say(str(error), err=True)
            raise typer.Exit(1) from None
        except KeyboardInterrupt:
            say("Stopped. Nothing that was recorded is lost, and the same command finishes the job.", err=True)
            raise typer.Exit(130) from None
        except OSError as error:
            if isinstance(error, BrokenPipeError):
                raise
            say(
                f"{error.filename or 'A file'}: {error.strerror or error}. Put that right and try again.",
                err=True,
            )
            raise typer.Exit(1) from None

    return run


@contextmanager
def progress_bars() -> Iterator[Callable[[str, int, int], None]]:
    if not sys.stderr.isatty():
        yield lambda what, done, total: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress, TaskID

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4) as bars:
        tasks: dict[str, TaskID] = {}

        def show(what: str, done: int, total: int) -> None:
            if what not in tasks:
                tasks[what] = bars.add_task(what, total=total)
            bars.update(tasks[what], completed=done)

        yield show
