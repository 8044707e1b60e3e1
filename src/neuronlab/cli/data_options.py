"""The options that say how to read DATA. They are the fields of `Reading`."""

from typing import Annotated, Any

import typer

from ..text import say


def _option(name: str, metavar: str) -> Any:
    return Annotated[
        str | None,
        typer.Option(
            f"--{name}", metavar=metavar, help=say(f"help.{name}"), rich_help_panel="Data"
        ),
    ]


OF_ANY_FILE = {
    "sheet": _option("sheet", "SHEET"),
    "header": Annotated[
        bool | None,
        typer.Option("--header/--no-header", help=say("help.header"), rich_help_panel="Data"),
    ],
    "decimal": _option("decimal", "MARK"),
    "dates": _option("dates", "ORDER"),
}
OF_TRAINING = {name: _option(name, "COLUMNS") for name in ("target", "ignore", "text")} | {
    "stream": Annotated[
        bool | None,
        typer.Option(
            "--stream/--no-stream",
            help="Keep the rows on disk. By default, past 512 MB.",
            rich_help_panel="Data",
        ),
    ]
}
