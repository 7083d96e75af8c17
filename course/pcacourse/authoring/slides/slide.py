"""One slide, and how a list, a table, a question or a few sentences are set on it."""

import re
from dataclasses import dataclass, field, replace
from string import ascii_uppercase

from pcacourse.authoring.slides.excerpts import CAPTION_WORDS, LEANS_BACK, gist
from pcacourse.authoring.slides.exhibits import Exhibit
from pcacourse.authoring.slides.prose import Block, in_groups, items_in, length, sentences
from pcacourse.notebooks.markup import markdown
from pcalib.widgets.quiz import Prediction, QuickQuestion

TWO_LINES = 27  # words
SLIDE_WORDS = 56
LIST_WORDS = 66
POLL_WORDS = 72  # Past this, the wrong options make way for the answer.
MOST_WORDS = 78  # of a table, or of a question with its setting


@dataclass
class Slide:
    """All its words are Markdown. Each of the `views` takes the place of the last, on a click."""

    kind: str
    heading: str = ""
    lead: str = ""
    exhibit: Exhibit | None = None
    views: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # The first view that waits for a click, and the one that presses a figure's Show me.
    first_click: int = 1
    shows_me: int | None = None


def typeset(text: str) -> str:
    return markdown(text, trusted=True, typeset=False).strip()


def inline(text: str) -> str:
    """Words that only look as if they open a list, such as "1. Read", do not."""
    html = typeset(re.sub(r"^(\d+(?=\. )|(?=[-+*>#] ))", r"\1\\", text))
    return html.removeprefix("<p>").removesuffix("</p>") if html.count("<p>") == 1 else html


def list_slides(block: Block, heading: str, lead: str, stepwise: bool) -> list[Slide]:
    slides, number = [], 1
    tag = "ol" if block.text[0].isdigit() else "ul"
    step = ' class="fragment"' if stepwise else ""
    for group in in_groups([*map(gist, items_in(block))], LIST_WORDS - length(lead)):
        items = [f"<li{step if i else ''}>{inline(item)}</li>" for i, item in enumerate(group)]
        start = f' start="{number}"' if tag == "ol" else ""
        exhibit = Exhibit(f"<{tag}{start}>{''.join(items)}</{tag}>")
        slides.append(Slide("list", heading, lead, exhibit))
        number += len(group)
    return slides


def table_slides(block: Block, heading: str, lead: str) -> list[Slide]:
    top, rule, *rows = block.text.splitlines()
    tables = [
        re.sub(r"<th[^>]*></th>", "<td></td>", typeset("\n".join([top, rule, *group])))
        for group in in_groups(rows, MOST_WORDS - length(f"{lead} {top}"))
    ]
    return [Slide("table", heading, lead, Exhibit(table)) for table in tables]


def ballot(options: list[str], right: str = "", why: str = "", alone: bool = False) -> str:
    """Lettered options. Once the `right` letter is given, the others fade or, if `alone`, go."""
    rows = []
    for letter, option in zip(ascii_uppercase, options, strict=False):
        state = "right" if letter == right else "wrong" if right else "open"
        reason = f'<p class="why">{inline(why)}</p>' if state == "right" else ""
        if not (alone and state == "wrong"):
            badge = f"<b>{letter}{' ✓' if state == 'right' else ''}</b>"
            rows.append(f'<li class="{state}">{badge}<div>{inline(option)}{reason}</div></li>')
    return f'<ul class="ballot">{"".join(rows)}</ul>'


def poll_slide(asked: QuickQuestion, context: str) -> Slide:
    options, reasons = list(asked.options), list(asked.options.values())
    why = reasons[ascii_uppercase.index(asked.right)]
    question = asking(context, asked.question)
    crowded = length(" ".join([question, *options, why])) > POLL_WORDS
    views = [ballot(options), ballot(options, asked.right, why, crowded)]
    notes = [
        f"**{letter}: {'right' if letter == asked.right else 'not so'}.** {reason}"
        for letter, reason in zip(ascii_uppercase, reasons, strict=False)
    ]
    return Slide("poll", f"{asked.heading} · hands up", question, views=views, notes=notes)


def has_room_for(setting: str, asked: Prediction | QuickQuestion) -> bool:
    views = [" ".join(asked.options)]
    if isinstance(asked, QuickQuestion):
        views.append(" ".join(list(asked.options.items())[ascii_uppercase.index(asked.right)]))
    return length(f"{setting} {asked.question}") + max(map(length, views)) <= MOST_WORDS


def asking(setting: str, question: str) -> str:
    before = f'<div class="setting">{typeset(setting)}</div>' if setting else ""
    return f'{before}<div class="asked">{typeset(question)}</div>'


def prediction_slide(asked: Prediction, setting: str, figure: Exhibit | None) -> Slide:
    """A live `figure` is shown as it starts. Its still would give the answer away."""
    lead = asking(setting, asked.question)
    exhibit = replace(figure, layout="beside") if figure else None
    return Slide("prediction", "Predict · hands up", lead, exhibit, [ballot(list(asked.options))])


def opening_slide(said: list[str]) -> Slide:
    """The lesson's question, in bold, stands on lines of its own."""
    lead = re.sub(r"\*\*([^*]+\?)\*\*", r'<strong class="question">\1</strong>', " ".join(said))
    return Slide("opening", lead=lead)


def closing_slide(text: str) -> Slide:
    """What comes next, with the titles that were links picked out."""
    said = [span.of(text) for span in sentences(text)[:2]]
    lead = re.sub(r"\[([^]]*)\]\([^)]*\)", r"<cite>\1</cite>", "\n\n".join(said))
    return Slide("pause", "Next", lead[:1].upper() + lead[1:])


def joined(points: list[str]) -> list[str]:
    """One to a line, but for a sentence that cannot stand alone."""
    lines: list[str] = []
    for point in points:
        both = " ".join([*lines[-1:], point])
        if lines and LEANS_BACK.match(point) and "$$" not in both and length(both) <= CAPTION_WORDS:
            lines[-1] = both
        else:
            lines.append(point)
    return lines


def captions(said: list[str], exhibit: Exhibit | None) -> list[str]:
    """Over a wide figure, each line of words makes the figure smaller."""
    most = TWO_LINES if exhibit and exhibit.layout == "wide" else CAPTION_WORDS
    return [" ".join(group) for group in in_groups(said, most)]
