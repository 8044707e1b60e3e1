"""Filling in `{{page.run}}`, a control's label, and `{{experiment.name}}`, a setting or a claim."""

import re

from ..text import number, say
from .course import experiments

PLACEHOLDER = re.compile(r"\{\{([\w-]+)\.([\w-]+)\}\}")
FORMULA = re.compile(r"(\$\$[^$]+\$\$|\$[^$]+\$)")
_LABELS = ("page", "labels")


def filled(source: str, language: str) -> str:
    """Formulas get English numbers, which TeX reads. They are translated once typeset."""
    parts = FORMULA.split(source)
    return "".join(_filled(part, "en" if k % 2 else language) for k, part in enumerate(parts))


def _filled(text: str, language: str) -> str:
    return PLACEHOLDER.sub(lambda found: _value(found[1], found[2], language), text)


def _value(owner: str, name: str, language: str) -> str:
    if owner in _LABELS:
        return say(f"{owner}.{name}", language)
    experiment = experiments()[owner]
    value = experiment.claims.get(name)
    if isinstance(value, list):
        return f"({', '.join(number(item, language, 12) for item in value)})"
    return number(float(experiment.fields[name]) if value is None else value, language, 12)
