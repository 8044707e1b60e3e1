"""`neuronlab train`"""

import json
from typing import TYPE_CHECKING, Any

import typer

from ..text import Message, say
from .options import Data, Ignore, Json, Language, Target, command
from .terminal import DIVERGED, INTERRUPTED, notify, print_table, show, watching

if TYPE_CHECKING:
    from ..api.run import Run
    from ..data.table import Table

MOST_WEIGHTS = 40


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
        print(json.dumps(run.to_dict()))
    else:
        from ..diagnosis.summary import closing_lines

        show([heading(table, run)], lang)
        print()
        _print_weights(run, lang)
        print()
        show(closing_lines(run), lang)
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


def _print_weights(run: "Run", lang: str) -> None:
    neurons = run.outputs if len(run.bias) > 1 else [say("run.weight", lang)]
    named = zip(run.inputs[:MOST_WEIGHTS], run.weights.T, strict=False)
    print_table(
        [
            [say("run.input", lang), *neurons],
            *([name, *weights] for name, weights in named),
            [say("run.bias", lang), *run.bias],
            [say("run.threshold", lang), *run.threshold],
        ],
        lang,
    )
    if len(run.inputs) > MOST_WEIGHTS:
        show([Message("run.more_weights", count=len(run.inputs) - MOST_WEIGHTS)], lang)
