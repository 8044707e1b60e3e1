"""A data set with its names: what a file or a built-in set becomes."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Table:
    """Give it to `train` whole, or unpack it: `X, y = table`."""

    X: Any
    y: Any
    inputs: list[str]
    targets: list[str]
    source: str
    task: str | None = None
    preset: dict[str, Any] = field(default_factory=dict)
    """The settings that a built-in set brings to the command line and the viewer."""

    def __iter__(self) -> Iterator[Any]:
        return iter((self.X, self.y))
