"""What each column of an answer holds, from the many ways its header is spelled.

Roles are named as in `neuronlab trace`. Besides, `old_w1` is a weight before the step, `dw1` its
change, and `step` a counter that is not checked.
"""

import re
import unicodedata
from functools import cache

COUNTERS = ("epoch", "row", "step")

_WORDS = {
    "epoch": "epoch epochs epoque ep pass passe passage cycle",
    "row": "row example exemple ex ligne sample pattern point echantillon",
    "step": "step etape iteration iter it n no k i #",
    "t": "t d target cible desired desiree expected attendu attendue label class classe yd ytrue"
    " desiredoutput expectedoutput targetoutput sortiedesiree sortieattendue sortiecible",
    "a": "a activation net netinput sum weightedsum somme sommeponderee potentiel potential"
    " z v yin",
    "o": "o out output sortie obtained obtenu obtenue prediction predicted ypred yhat"
    " actualoutput obtainedoutput sortieobtenue sortiecalculee",
    "error": "e err error erreur ecart t-o t-a t-y d-o d-a d-y o-t a-t y-t y-d",
    "y": "y",
}
_ROLES = {word: role for role, words in _WORDS.items() for word in words.split()}
_OLD = "old|before|previous|initial|avant|ancien|precedent"
_NEW = "new|after|updated|apres|nouveau|['′’]"


@cache
def is_weight(role: str) -> bool:
    return bool(re.fullmatch(r"(old_)?(w\d+|b|S)", role))


def is_given(role: str) -> bool:
    """Whether the column is copied from the exercise rather than computed."""
    return role in (*COUNTERS, "t") or role.startswith("x")


@cache
def rank(role: str) -> tuple[int, int, bool]:
    """Sorts the cells of a line in the order in which they are computed."""
    stages = ("epoch", "row", "x", "t", "old_", "a", "o", "error", "d", "")
    stage = next(place for place, start in enumerate(stages) if role.startswith(start))
    return stage, int(re.sub(r"\D", "", role) or 1000), role.endswith("S")


def plain(text: str) -> str:
    """Without accents, capitals, spaces, or the dress of Markdown and LaTeX."""
    text = unicodedata.normalize("NFKD", text[:100].replace("ŷ", "o").replace("−", "-")).casefold()
    return re.sub(r"[\s\u0300-\u036f_*$\\{}`.:°]", "", text)


def roles_of(header: list[str]) -> list[str]:
    """The role of each column, or "" for one that is not understood.

    >>> roles_of(["Époque", "x₁", "Sortie désirée", "y", "w1", "Δw1", "W1", "Seuil", "Note"])
    ['epoch', 'x1', 't', 'o', 'old_w1', 'dw1', 'w1', 'S', '']
    """
    roles = [_role(plain(name)) for name in header]
    if "y" in roles:  # the output in some courses, the target in others
        roles[roles.index("y")] = "o" if "t" in roles else "t"
    if "s" in header and "o" not in roles and roles.count("b") + roles.count("S") > 1:
        roles[header.index("s")] = "o"  # "sortie", since another column has the threshold
    for j, role in enumerate(roles):
        if is_weight(role) and role in roles[j + 1 :] and not role.startswith("old_"):
            roles[j] = f"old_{role}"
    return roles


def _role(name: str) -> str:
    # "error (t - o)" and "a = w·x + b" say it twice.
    for part in (re.sub(r"[()\[\]]", "", name), *re.split(r"[=()\[\]]", name)):
        if role := _ROLES.get(part) or _input(part) or _weight(part):
            return role
    return ""


def _input(name: str) -> str:
    found = re.fullmatch(r"(?:x|input|entree)([1-9]\d?)?|[ei]([1-9]\d?)", name)
    return f"x{found[1] or found[2] or 1}" if found else ""


def _weight(name: str) -> str:
    found = re.fullmatch(
        rf"(?:(?P<old>{_OLD})|{_NEW}|(?P<change>δ|∆|delta|d))?"
        r"(?:(?P<b>b|biai?sb?|w0)|(?P<S>s|θ|theta|(?:threshold|seuil)s?)"
        r"|(?:w|weight|poids)w?(?P<j>[1-9]\d?)?)"
        rf"(?:(?P<former>{_OLD})|{_NEW})?",
        name,
    )
    if not found:
        return ""
    prefix = "d" if found["change"] else "old_" if found["old"] or found["former"] else ""
    return prefix + ("b" if found["b"] else "S" if found["S"] else f"w{found['j'] or 1}")
