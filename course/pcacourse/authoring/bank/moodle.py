"""Writing questions as Moodle XML."""

from html import unescape
from textwrap import shorten
from xml.etree.ElementTree import Comment, Element, SubElement, indent, tostring

import mistune
import nh3

from pcacourse.authoring.bank.kinds import MultipleChoice, Numerical

SIGNATURE = "Written by pca-course quiz"
PLACES = {
    0: "a whole number",
    1: "a number to one decimal place",
    2: "a number to two decimal places",
}


class Renderer(mistune.HTMLRenderer):
    def link(self, text: str, url: str, title: str | None = None) -> str:
        """A link to a notebook would lead nowhere in Moodle, so only its words are kept."""
        return super().link(text, url, title) if "://" in url else text


# The maths plugin turns $…$ into \(…\), which is what Moodle gives to MathJax.
_markdown = mistune.create_markdown(renderer=Renderer(escape=True), plugins=["math", "table"])


def as_html(markdown: str) -> str:
    html = str(_markdown(markdown)).strip()
    return html.replace("<table>", '<table class="table table-sm" style="width:auto">')


def as_line(markdown: str) -> str:
    html = as_html(markdown)
    return html.removeprefix("<p>").removesuffix("</p>") if html.count("<p>") == 1 else html


def add_text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    SubElement(element, "text").text = text
    return element


def add_answer(question: Element, text: str, feedback: str, *, right: bool) -> Element:
    # Moodle abandons the whole import at a fraction that is not on its list. These two are.
    answer = add_text(question, "answer", text, fraction="100" if right else "0")
    add_text(answer, "feedback", as_html(feedback), format="html")
    return answer


def category(*names: str) -> Element:
    """The questions after this go into it. A slash in a name is doubled, or it would divide it."""
    element = Element("question", type="category")
    add_text(
        element, "category", "/".join(["$course$/top", *(n.replace("/", "//") for n in names)])
    )
    return element


def question_of(kind: str, key: str, name: str, text: str, tags: list[str]) -> Element:
    question = Element("question", type=kind)
    plain = unescape(nh3.clean(as_line(name), tags=set()))
    add_text(question, "name", shorten(plain, 100, placeholder=" …"))
    add_text(question, "questiontext", as_html(text), format="html")
    SubElement(question, "defaultgrade").text = "1"
    SubElement(question, "idnumber").text = key
    listed = SubElement(question, "tags")
    for tag in tags:
        add_text(listed, "tag", tag)
    return question


def multiple_choice(asked: MultipleChoice) -> Element:
    question = question_of("multichoice", asked.id, asked.name, asked.text, asked.tags)
    SubElement(question, "single").text = "true"
    SubElement(question, "shuffleanswers").text = "true"
    SubElement(question, "answernumbering").text = "abc"
    for option, why in asked.options.items():
        right = option == asked.right
        feedback = f"**{'Right' if right else 'Not so'}.** {why}"
        add_answer(question, as_line(option), feedback, right=right).set("format", "html")
    return question


def numerical(asked: Numerical, key: str, name: str) -> Element:
    # Moodle marks 1,67 and 5/3 wrong, so the question says what to type.
    form = f"Type {PLACES[asked.places]}"
    form += (
        ", with a point, not a comma or a fraction. Round only at the end." if asked.places else "."
    )
    if asked.either_sign:
        form += " A component's sign is arbitrary, so either sign is accepted."
    question = question_of("numerical", key, name, f"{asked.text}\n\n*{form}*", ["numerical"])
    add_text(question, "generalfeedback", as_html(asked.method), format="html")
    for number, (feedback, value) in enumerate([("Right.", asked.right), *asked.mistakes.items()]):
        for signed in asked.with_signs(value):
            answer = add_answer(question, f"{round(signed, 5):z.10g}", feedback, right=number == 0)
            SubElement(answer, "tolerance").text = f"{asked.tolerance:g}"
    # Moodle takes the first answer that matches, so the one that matches anything comes last.
    add_answer(question, "*", f"**Not so.** {asked.method}", right=False)
    return question


def document(elements: list[Element]) -> bytes:
    quiz = Element("quiz")
    quiz.append(Comment(f" {SIGNATURE} "))
    quiz.extend(elements)
    indent(quiz)
    return tostring(quiz, encoding="UTF-8", xml_declaration=True) + b"\n"
