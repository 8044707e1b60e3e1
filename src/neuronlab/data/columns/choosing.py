"""Finding the columns that a user names."""

import unicodedata
from difflib import get_close_matches

from ...text import InputError
from ..files.cells import Heading


def key_of(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def positions_of(given: list[str] | None, heading: Heading) -> list[int]:
    """Columns go by name in any letter case, or by position from 1, with commas between them."""
    known = {str(j + 1): j for j in range(len(heading.names))}
    known |= {key_of(name): j for j, name in enumerate(heading.names)}
    found = []
    for text in given or []:
        for name in [text] if key_of(text) in known else text.split(","):
            if key_of(name) not in known:
                raise unknown_column(name, heading)
            found.append(known[key_of(name)])
    return list(dict.fromkeys(found))


def unknown_column(name: str, heading: Heading) -> InputError:
    facts = {"source": heading.source, "name": name.strip(), "count": len(heading.names)}
    if not heading.header or name.strip().lstrip("-").isdigit():
        return InputError("tables.unknown_position", **facts)
    names = {key_of(column): column for column in heading.names}
    near = get_close_matches(key_of(name), names, 1, cutoff=0)[0]
    return InputError("tables.unknown_column", near=names[near], **facts)
