"""`neuronlab train`"""

import json
from typing import TYPE_CHECKING, Any

import typer

from ..text import Message
from .options import Data, Ignore, Json, Language, Target, command
from .terminal import DIVERGED, INTERRUPTED, notify, print_table, show, watching

if TYPE_CHECKING:
    from ..api.run import Run
    from ..data.table import Table


@command
def train(
    data: Data,
    target: Target = None,
    ignore: Ignore = None,
    as_json: Json = False,
    lang: Language = "en",
    **settings: Any,
) -> None:
    """Train neurons, and say how it went."""
    table, run = trained(data, settings, lang, target=target, ignore=ignore)
    if as_json:
        print(json.dumps(run.to_dict(lang)))
    else:
        from ..diagnosis.summary import closing_lines
        from ..figures.weights import weight_table

        show([heading(table, run)], lang)
        print()
        print_table(weight_table(run, lang), lang)
        print()
        show(closing_lines(run), lang)
        if run.stop != "cancelled":
            print(flush=True)
            show([finding.message for finding in run.diagnosis.findings], lang)
    exit_for(run)


def trained(
    data: str, settings: dict[str, Any], lang: str, **reading: Any
) -> tuple["Table", "Run"]:
    from ..api import sources, training

    table = sources.open_data(data, **reading)
    settings, notices = sources.with_preset(table, settings)
    notify(notices, lang)
    with watching() as watch:
        return table, training.train(table, **watch, **settings)


def heading(table: "Table", run: "Run") -> Message:
    return Message(
        "run.heading",
        rule=run.rule,
        source=table.source,
        rows=run.rows,
        inputs=len(run.inputs),
        rate=run.settings.learning_rate,
        seed=str(run.seed),
    )


def exit_for(run: "Run") -> None:
    if run.stop in ("diverged", "cancelled"):
        raise typer.Exit(DIVERGED if run.stop == "diverged" else INTERRUPTED)
