"""The lab in the browser: a small server, and the page in `page/`."""

from .serving import view

__all__ = ["view"]
