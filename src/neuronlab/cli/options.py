"""What commands share: the options derived from `Settings`, and the way errors are shown."""

import inspect
import os
import sys
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any, Literal

import typer

from ..experiment.kinds import Choice, Numbers, Switch
from ..experiment.settings import DEFAULTS, FLAGS, KINDS
from ..text import DivergenceError, Message, NeuronlabError, say
from .terminal import BAD_INPUT, DIVERGED, notify

Data = Annotated[str, typer.Argument(help="A file, or the name of a built-in data set.")]
Target = Annotated[
    str | None,
    typer.Option(
        metavar="COLUMNS",
        help="What to predict, by name or by position from 1. By default the last column.",
        rich_help_panel="Data",
    ),
]
Ignore = Annotated[
    str | None,
    typer.Option(metavar="COLUMNS", help="Columns to leave out.", rich_help_panel="Data"),
]
Language = Annotated[
    Literal["en", "fr"],
    typer.Option("--lang", envvar="NEURONLAB_LANG", help="The language of the output."),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def _option(name: str) -> inspect.Parameter:
    kind, flag, default = KINDS[name], FLAGS[name], DEFAULTS[name]
    shared: Any = {"help": say(f"help.{name}"), "rich_help_panel": "Settings"}
    annotation: Any
    if isinstance(kind, Switch):
        flags = f"{flag}/--no-{flag[2:]}" if default else flag
        annotation = Annotated[bool | None, typer.Option(flags, show_default=False, **shared)]
    else:
        metavar = "N,N" if isinstance(kind, Numbers) else "N"
        if isinstance(kind, Choice):
            shared["help"] += f" One of {', '.join(map(str, kind.options))}."
            metavar = name.upper()
        shown = False if default in (None, ()) else str(default)
        annotation = Annotated[
            str | None, typer.Option(flag, metavar=metavar, show_default=shown, **shared)
        ]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )


def command(function: Callable[..., None]) -> Callable[..., None]:
    """Turn errors into messages and exit statuses.

    A function that takes `**settings` gets an option for each setting it does not name itself.
    """

    @wraps(function)
    def guarded(*arguments: Any, **options: Any) -> None:
        status = BAD_INPUT
        try:
            function(*arguments, **options)
            sys.stdout.flush()
            return
        except BrokenPipeError:  # the reader, such as `head`, has had enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return
        except NeuronlabError as error:
            message = error.message
            status = DIVERGED if isinstance(error, DivergenceError) else BAD_INPUT
        except OSError as error:
            message = Message("errors.system", path=error.filename or "-", reason=error.strerror)
        except MemoryError:
            message = Message("errors.memory")
        notify([message], options.get("lang", "en"))
        raise typer.Exit(status)

    signature = inspect.signature(function)
    named = [p for p in signature.parameters.values() if p.kind != p.VAR_KEYWORD]
    if len(named) < len(signature.parameters):
        named += [_option(name) for name in KINDS if name not in signature.parameters]
    guarded.__signature__ = signature.replace(parameters=named)  # type: ignore[attr-defined]
    guarded.__annotations__ = {p.name: p.annotation for p in named}
    return guarded
