"""The `grader` command: arguments, progress and messages, around the public API."""

import gc
from typing import Annotated

import typer

from grader.cli import authoring, grading, handing_out, online
from grader.cli.console import reporting

app = typer.Typer(
    help="Statistics worksheets with their own data for each student, worked keys and fair marking.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # plain help needs no further imports
    context_settings={"help_option_names": ["-h", "--help"]},
)

for command in (
    authoring.demo,
    authoring.init,
    authoring.list_,
    authoring.check,
    authoring.preview,
    authoring.solve,
    handing_out.build,
    handing_out.send,
    online.serve,
    online.relink,
    grading.grade,
    grading.regrade,
    grading.override,
    grading.assign,
    grading.void,
    grading.extend,
    grading.excuse,
    grading.sat,
    grading.log,
    grading.undo,
    handing_out.make_up,
    handing_out.export,
    authoring.phrases,
    authoring.schema,
):
    app.command(command.__name__.strip("_").replace("_", ""))(reporting(command))


def _show_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        typer.echo(f"grader {version('stats-grader')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    pass


def main() -> None:
    # A class's marks are many small objects that all stay in use, so looking for garbage among them is wasted time.
    gc.set_threshold(100_000)
    app(prog_name="grader")
