"""Writing a file so that nothing is lost, and cells so that nothing runs."""

import os
import re
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from ..text import InputError

PathLike = str | os.PathLike[str]

_NUMBER = re.compile(r"[+-]?[\d.,]*(e[+-]?\d+)?", re.IGNORECASE)


def check_destination(path: PathLike, inputs: Iterable[Any] = ()) -> Path:
    """Refuse, before any work, a path that cannot be written or that is one of the `inputs`."""
    place = Path(path).expanduser().resolve()
    if not place.parent.is_dir():
        raise InputError("storage.no_folder", path=path)
    if place.exists() and not place.is_file():
        raise InputError("storage.not_a_file", path=path)
    for source in filter(None, inputs):
        other = Path(source).expanduser().resolve()
        if place == other or (place.exists() and other.exists() and place.samefile(other)):
            raise InputError("storage.same_file", path=path)
    return place


def check_destinations(paths: list[Any], inputs: list[Any]) -> None:
    """Those of `paths` that are given must also differ from each other."""
    for place, path in enumerate(paths):
        if path:
            check_destination(path, [*inputs, *paths[place + 1 :]])


@contextmanager
def replacing(path: PathLike, inputs: Iterable[Any] = ()) -> Iterator[IO[bytes]]:
    """Write beside `path`, then take its place. A full disk or a kill leaves the old file whole."""
    place = check_destination(path, inputs)
    draft = place.with_name(f".neuronlab-{secrets.token_hex(6)}.part")
    try:
        with draft.open("xb") as file:
            if place.exists():
                shutil.copymode(place, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(place)
    except OSError as error:
        raise InputError("errors.system", path=path, reason=error.strerror) from None
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: PathLike, text: str, inputs: Iterable[Any] = ()) -> None:
    with replacing(path, inputs) as file:
        file.write(text.encode(errors="backslashreplace"))


def inert(cell: str) -> str:
    """A cell that no spreadsheet takes for a formula.

    >>> inert("=1+1"), inert("-1"), inert("+"), inert("@home")
    ("'=1+1", '-1', '+', "'@home")
    """
    risky = cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r"))
    return f"'{cell}" if risky and not _NUMBER.fullmatch(cell) else cell
