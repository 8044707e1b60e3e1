"""An experiment written as the command, or the Python, that gives the same numbers."""

import shlex
from typing import Any

from ..data.origin import Origin
from .settings import FLAGS, Settings


def command(origin: Origin, settings: Settings, **more: Any) -> str:
    """
    >>> command(Origin("and", ["t"]), Settings(seed=3, shuffle=False))
    'neuronlab train and --seed 3 --no-shuffle --max-epochs 1000 --min-error 0.0'
    """
    given = settings.changed()
    if origin.preparation is None:  # or the preset of a built-in set would take their place
        given |= {"max_epochs": settings.max_epochs, "min_error": settings.min_error}
    source = (
        f"./{origin.source}"
        if origin.source.startswith("-") and origin.source != "-"
        else origin.source
    )
    words = ["neuronlab", "train", source]
    for name, value in (vars(origin.reading) | given | more).items():
        flag = FLAGS.get(name, f"--{name}")
        if isinstance(value, bool):
            words.append(flag if value else f"--no-{flag[2:]}")
        elif value is not None:
            words += [
                flag,
                ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value),
            ]
    return shlex.join(words)


def python(origin: Origin | None, settings: Settings, **evaluation: Any) -> str:
    def arguments(given: dict[str, Any]) -> str:
        return "".join(f", {name}={value!r}" for name, value in given.items() if value is not None)

    if origin is None:
        data = "X, y"
    elif origin.preparation is None:
        data = f"neuronlab.dataset({origin.source!r})"
    else:
        options = arguments(vars(origin.reading) | {"task": settings.task or "unlabelled"})
        data = f"neuronlab.read_table({origin.source!r}{options})"
    call, given = "evaluate" if evaluation else "train", arguments(evaluation | settings.changed())
    return f"import neuronlab\n\nrun = neuronlab.{call}({data}{given})"
