from collections.abc import Callable
from typing import Any

from ..visits import Visit

ANSWERS: dict[str, Callable[[Visit], Any]] = {}
