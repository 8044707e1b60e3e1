"""From a lesson's Markdown to what the panel shows: HTML, MathML, questions and links."""

import re
from functools import cache
from typing import Any

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from .course import Lesson, experiments
from .placeholders import filled

_QUESTION = re.compile(r"^::: predict ([\w-]+)\n(.*?)^:::$", re.M | re.S)
_CHOICE = re.compile(r"^- ([\w-]+): (.+)\n", re.M)
_BUTTON = re.compile(r'<a href="run:([\w-]+)">(.*?)</a>')


def rendered(lesson: Lesson, language: str) -> dict[str, Any]:
    """Its `blocks`, each a text or a question, and the `experiments` that its buttons load."""
    source = lesson.source(language)
    parts = _QUESTION.split(filled(source.partition("\n")[2], language))
    blocks = [{"html": _html(parts[0], language)}]
    for name, question, after in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        blocks += [_question(name, question, language), {"html": _html(after, language)}]
    return {
        "blocks": blocks,
        "experiments": {
            name: {
                "fields": {key: filled(text, language) for key, text in own.fields.items()},
                "look": own.look,
            }
            for name, own in experiments().items()
            if f"](run:{name})" in source
        },
    }


def _question(name: str, source: str, language: str) -> dict[str, Any]:
    """The question, its choices, the line of its button, and then the explanation."""
    asked, *_, rest = _CHOICE.split(source)
    button, _, why = rest.strip().partition("\n")
    inline = _markdown(language).renderInline
    return {
        "name": name,
        "html": _html(asked, language),
        "choices": [[key, inline(text)] for key, text in _CHOICE.findall(source)],
        "answer": experiments()[name].answer,
        "button": _html(button, language),
        "why": _html(why, language),
    }


def _html(source: str, language: str) -> str:
    html = _markdown(language).render(source)
    # Punctuation joins its formula, or a line could break between them.
    html = re.sub(r"</math></span>(\s?[.,:;?!])", r"</math>\1</span>", html)
    return _BUTTON.sub(r'<button type="button" data-experiment="\1">\2</button>', html)


@cache
def _markdown(language: str) -> MarkdownIt:
    def typeset(tex: str, options: dict[str, Any]) -> str:
        mathml = convert(tex, display="block" if options["display_mode"] else "inline")
        # A sign that opens a formula or follows another operator takes no space after it.
        mathml = re.sub(r"(?<=</mo>)<mo>(?=&#x0(2212|002B);)", '<mo form="prefix">', mathml)
        if language == "fr":
            mathml = re.sub(r"(?<=\d)\.(?=\d)", ",", mathml.replace("&#x0002C;", ";"))
        return mathml

    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    return parser.use(dollarmath_plugin, renderer=typeset)
