"""Looking up a message and filling in its facts."""

import math
import re
import tomllib
from functools import cache
from importlib.resources import files
from numbers import Integral, Real
from typing import Any

LANGUAGES = ("en", "fr")
LONGEST_LIST = 8
LONGEST_TEXT = 200

_FIELD = re.compile(r"\{(\w+)(?::([^{}]*))?\}")


@cache
def catalogue(section: str) -> dict[str, dict[str, str]]:
    """The entries of one file: key, then language, then text."""
    source = files(__package__) / "catalogue" / f"{section}.toml"
    return tomllib.loads(source.read_text(encoding="utf-8"))


class Message:
    """Something to say, not yet in any language.

    In the catalogue, `{rows}` is a fact, `{rows:row|rows}` the word that agrees with it,
    `{name:q}` a text in quotation marks, `{share:%}` a percentage and `{rate:exact}` a number with
    all its digits.

    >>> Message("errors.lengths", rows=4, targets=1).text("fr")
    'X a 4 lignes, mais y a 1 valeur. Il faut une cible par ligne.'
    """

    def __init__(self, key: str, /, **facts: Any) -> None:
        self.key, self.facts = key, facts

    def text(self, language: str = "en") -> str:
        section, name = self.key.split(".", 1)
        return _FIELD.sub(
            lambda field: _written(self.facts[field[1]], field[2] or "", language),
            catalogue(section)[name][language],
        )

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return f"Message({self.text()!r})"


def say(key: str, language: str = "en", /, **facts: Any) -> str:
    return Message(key, **facts).text(language)


def number(value: float, language: str = "en", digits: int = 4) -> str:
    """A number as a reader of `language` writes it.

    >>> number(-0.527966), number(0.0011415, "fr"), number(12345), number(123456.7)
    ('-0.528', '0,001141', '12,345', '123,457')
    """
    if isinstance(value, Integral):
        written = f"{value:,}" if abs(value) > 9999 else str(value)
    elif not math.isfinite(value):
        return {"inf": "∞", "-inf": "-∞"}.get(str(value), "NaN")
    elif 10**digits <= abs(value) < 1e15:
        written = f"{value:,.0f}"
    else:
        written = f"{value + 0.0:.{digits}g}"
    return written.replace(",", "\u202f").replace(".", ",") if language == "fr" else written


def _written(fact: Any, style: str, language: str) -> str:
    french = language == "fr"
    if "|" in style:
        count = len(fact) if isinstance(fact, list | tuple) else fact
        return style.split("|")[int(count >= 2 if french else count != 1)]
    if isinstance(fact, Message):
        return fact.text(language)
    if isinstance(fact, list | tuple):
        shown = [_written(item, style, language) for item in fact[:LONGEST_LIST]]
        decimal = french and any(isinstance(item, float) for item in fact)
        return (" ; " if decimal else ", ").join(shown + ["…"] * (len(fact) > LONGEST_LIST))
    if style == "%":
        # Round down, so that one wrong row in a million never reads as 100%.
        return number(math.floor(1000 * fact + 1e-9) / 10, language) + (
            "\u202f%" if french else "%"
        )
    if isinstance(fact, Real) and not isinstance(fact, bool) and style != "q":
        return number(fact, language, 12 if style == "exact" else 4)  # type: ignore[arg-type]
    text = str(fact)
    if style == "q":
        text = text if len(text) <= LONGEST_TEXT else text[:LONGEST_TEXT] + "…"
        return f"«\u202f{text}\u202f»" if french else f'"{text}"'
    return text
