"""The chart of a sweep."""

from ..experiment.cells import Cell
from ..text import number, say
from .style import COLOURS, Figure, axis, layout, plain


def sweep_figure(cells: list[Cell], language: str = "en") -> Figure:
    """The spread of epochs above, and the share of runs that diverged below."""
    rules = list(dict.fromkeys(cell.rule for cell in cells))
    traces = []
    for place, rule in enumerate(rules):
        own = [cell for cell in cells if cell.rule == rule]
        colour = COLOURS[place % len(COLOURS)]
        shared = {"name": plain(rule), "legendgroup": rule, "offsetgroup": rule}
        sound = [
            (_label(cell, language), trial.epochs)
            for cell in own
            for trial in cell.trials
            if trial.stop != "diverged"
        ]
        traces += [
            {
                "type": "box",
                "x": [label for label, _ in sound],
                "y": [epochs for _, epochs in sound],
                "boxpoints": "all" if len(sound) <= 500 else "outliers",
                "pointpos": 0,
                "jitter": 0.6,
                "marker": {"color": colour, "size": 4},
                **shared,
            },
            {
                "type": "bar",
                "x": [_label(cell, language) for cell in own],
                "y": [cell.summary()["diverged"] for cell in own],
                "yaxis": "y2",
                "marker": {"color": colour},
                "showlegend": False,
                **shared,
            },
        ]
    rates = [_label(cell, language) for cell in cells]
    return {
        "data": traces,
        "layout": layout(
            language,
            boxmode="group",
            showlegend=True,
            xaxis=axis(
                say("labels.learning_rate", language),
                type="category",
                categoryarray=list(dict.fromkeys(rates)),
                anchor="y2",
            ),
            yaxis=axis(
                say("figures.epochs_to_stop", language), domain=[0.34, 1], rangemode="tozero"
            ),
            yaxis2=axis(
                say("figures.diverged", language), domain=[0, 0.24], range=[0, 1], tickformat=".0%"
            ),
        ),
    }


def _label(cell: Cell, language: str) -> str:
    rate = cell.learning_rate
    return rate if isinstance(rate, str) else number(rate, language, 12)
