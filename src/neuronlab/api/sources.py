"""What the command line and the viewer call DATA: a file, or a built-in data set."""

from pathlib import Path
from typing import Any

from ..data.builtin import NAMES, dataset
from ..data.table import Table
from ..experiment.settings import Settings
from ..text import InputError, Message


def open_data(name: str, **reading: Any) -> Table:
    if name.strip().lower() in NAMES and not Path(name).is_file():
        return dataset(name)
    if not Path(name).exists():
        raise InputError("errors.no_such_data", name=name)
    from ..data.reading import read_table  # Polars takes a moment to load

    return read_table(Path(name), **reading)


def with_preset(table: Table, given: dict[str, Any]) -> tuple[dict[str, Any], list[Message]]:
    """The settings, with those of a built-in set where the user gave none, and a line saying so."""
    preset = {name: value for name, value in table.preset.items() if given.get(name) is None}
    if "min_error" in preset and Settings.checked(**given).half_mse:
        preset["min_error"] /= 2
    items = [Message("run.preset_item", name=name, value=value) for name, value in preset.items()]
    notices = [Message("run.preset", source=table.source, settings=items)] if items else []
    return given | preset, notices
