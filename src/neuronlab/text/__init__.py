"""All that the product says to people, in English and French.

Code passes around a `Message`: a key and some facts. The words live in `catalogue/`, where the two
languages of an entry stand side by side.
"""

from .errors import DivergenceError, InputError, NeuronlabError
from .messages import LANGUAGES, Message, catalogue, number, say

__all__ = [
    "LANGUAGES",
    "DivergenceError",
    "InputError",
    "Message",
    "NeuronlabError",
    "catalogue",
    "number",
    "say",
]
