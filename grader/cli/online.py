"""Commands for answering and marking in a browser."""

from typing import Annotated

import typer

import grader
from grader.cli.console import Address, Folder, StudentId, say, say_notes
from grader.commands import command


def serve(
    folder: Folder,
    host: Annotated[str, typer.Option(help="The address to listen on. By default only this computer.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    address: Address = "",
    new_link: Annotated[bool, typer.Option("--new-link", help="Replace the staff link, if it has leaked.")] = False,
) -> None:
    """Open the marking desk and the students' pages."""
    from grader.web.server import Server

    with Server(folder, host, port, address, new_link) as server:
        say(f"The desk is at {server.staff_link}")
        say("That link opens every key and mark, so keep it to yourself.")
        links = command("export", folder, "--to", "links", "--out", "links.csv", "--address", server.address)
        say(f"Each student has a link of their own. {links} lists them.")
        say_notes(server.notes)
        say("Ctrl+C stops the server.")
        server.run()
    say(f"Stopped. All that was handed in is recorded, and {command('grade', folder)} writes the results.")


def relink(folder: Folder, student: StudentId) -> None:
    """Replace a student's link, if it has leaked."""
    link = grader.relink(folder, student)
    say(f"The old link opens nothing now. The new one is {link}")
    say(f"{command('send', folder, 'links')} mails it.")
