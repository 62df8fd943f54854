"""The `rollbook` command."""

import typer

from rollbook_server.cli import checking, keeping, move, reference, serve, watch

app = typer.Typer(
    help="A campaign server for tabletop role-playing games.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(serve.serve)
app.command()(serve.link)
app.command()(move.move)
app.command()(keeping.campaigns)
app.command()(keeping.export)
app.command("import")(keeping.import_)
app.command()(keeping.backup)
app.command()(keeping.restore)
app.command()(checking.verify)
app.command()(checking.audit)
app.command()(checking.replay)
app.command()(watch.watch)
app.command()(reference.reference)


def main() -> None:
    app(prog_name="rollbook")
