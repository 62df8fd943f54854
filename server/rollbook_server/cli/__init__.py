"""The `rollbook` command."""

import typer

from rollbook_server.cli import serve

app = typer.Typer(
    help="A campaign server for tabletop role-playing games.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(serve.serve)
app.command()(serve.link)


def main() -> None:
    app(prog_name="rollbook")
