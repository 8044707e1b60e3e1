"""Where a model's data came from, and how its columns became numbers. Saved with the model."""

import io
from dataclasses import dataclass, field
from typing import Any, Literal

from ..text import InputError


@dataclass(frozen=True)
class Reading:
    """How to read a file. Whatever is `None` is worked out from the file."""

    target: list[str] | None = None
    ignore: list[str] | None = None
    text: list[str] | None = None
    """Columns to take as categories, whatever they look like."""
    sheet: str | None = None
    header: bool | None = None
    decimal: str | None = None
    dates: str | None = None
    stream: bool | None = None

    @classmethod
    def checked(cls, **given: Any) -> "Reading":
        for name in ("target", "ignore", "text"):
            columns = given.get(name)
            if columns is not None:
                given[name] = [
                    str(c) for c in (columns if isinstance(columns, list | tuple) else [columns])
                ]
        for name, options in CHOICES.items():
            if given.get(name) not in (None, *options):
                raise InputError("tables.option", name=name, value=given[name], options=options)
        if given.get("sheet") is not None:
            given["sheet"] = str(given["sheet"])
        return cls(**given)


CHOICES = {"decimal": (".", ","), "dates": ("day-first", "month-first")}


@dataclass(frozen=True)
class Column:
    """One column of the file that the model reads."""

    name: str
    position: int
    kind: Literal["number", "date", "text"]
    fill: list[float]
    """What a missing cell becomes: the mean, or for text the share of each category."""
    categories: list[str] = field(default_factory=list)
    day_first: bool | None = None

    @property
    def inputs(self) -> list[str]:
        return [f"{self.name}={c}" for c in self.categories] if self.kind == "text" else [self.name]


@dataclass(frozen=True)
class Preparation:
    columns: list[Column]
    targets: list[int]
    """The positions of the target columns."""
    names: list[str]
    """Of all the columns of the file."""
    header: bool
    spellings: dict[str, str] = field(default_factory=dict)
    """Numeric labels as the file wrote them, such as "+1" for 1."""
    first_index: int | None = None
    """For LIBSVM, which has no columns to prepare: whether its indices start at 0 or 1."""


@dataclass(frozen=True)
class Origin:
    source: str
    targets: list[str]
    reading: Reading = field(default_factory=Reading)
    preparation: Preparation | None = None


def named_file(name: str, content: bytes) -> Any:
    """Bytes as an open file, under the name that messages will give it."""
    file = io.BytesIO(content)
    file.name = name or "-"
    return file
