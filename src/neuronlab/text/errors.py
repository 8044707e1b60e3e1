"""The errors that users are meant to read."""

from functools import partial
from typing import Any

from .messages import Message


class NeuronlabError(ValueError):
    """`str(error)` is English; `error.message.text("fr")` is French."""

    def __init__(self, key: str, /, **facts: Any) -> None:
        self.message = Message(key, **facts)
        super().__init__(self.message.text())

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), self.message.key, **self.message.facts), ()


class InputError(NeuronlabError):
    """The data or a setting cannot be used. The message names the cause and the place."""


class DivergenceError(NeuronlabError):
    """The weights ran away."""

    run: Any = None
    """The run that diverged, which is worth looking at."""

    @property
    def epoch(self) -> int | None:
        return self.message.facts.get("epoch")

    @property
    def suggested_rate(self) -> float | None:
        return self.message.facts.get("rate")
