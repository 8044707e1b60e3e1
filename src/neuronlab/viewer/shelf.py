"""What the server keeps for its visitors, in bounded memory. Anything here can be made again."""

import threading
from collections import OrderedDict
from collections.abc import Hashable
from typing import Any

from . import limits

ITEMS_EACH = 12
ITEMS = 600


class Shelf:
    """Every key starts with a visitor's secret name, so nobody can ask for another's things."""

    def __init__(self) -> None:
        self._items: OrderedDict[tuple[str, Hashable], tuple[Any, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, visitor: str, key: Hashable) -> Any:
        with self._lock:
            if (visitor, key) not in self._items:
                return None
            self._items.move_to_end((visitor, key))
            return self._items[visitor, key][0]

    def put(self, visitor: str, key: Hashable, value: Any, size: int) -> None:
        with self._lock:
            items = self._items
            items.pop((visitor, key), None)
            items[visitor, key] = value, size
            for old in [name for name in items if name[0] == visitor][:-ITEMS_EACH]:
                del items[old]
            total = sum(size for _, size in items.values())
            while len(items) > 1 and (total > limits.SHELF_BYTES or len(items) > ITEMS):
                total -= items.popitem(last=False)[1][1]
