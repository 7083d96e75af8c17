"""Go through a lesson's cells in order, and lay out its slides."""

from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from string import ascii_uppercase

from nbformat import NotebookNode

from pcacourse.authoring.bank.asked import CONTEXT
from pcacourse.authoring.slides import slide as kinds
from pcacourse.authoring.slides.cues import Cues
from pcacourse.authoring.slides.excerpts import (
    AIMS,
    BREAK,
    Excerpts,
)
from pcacourse.authoring.slides.exhibits import Exhibit, fenced, image_in
from pcacourse.authoring.slides.prose import TRY_IT, Block, blocks_in, in_groups, length
from pcacourse.authoring.slides.showing import Shown, next_shown, shown_by
from pcacourse.authoring.slides.slide import (
    SLIDE_WORDS,
    TWO_LINES,
    Slide,
    captions,
    joined,
)
from pcalib.widgets.quiz import Prediction, QuickQuestion

MOST_POINTS = 4
VERDICT = '<strong class="verdict">'
NEXT = "**Next:**"


@dataclass
class Storyboard:
    """`slides` end with the recap and what comes next. The `spare` ones are optional sections."""

    title: str
    folder: Path
    slides: list[Slide] = field(default_factory=list)
    spare: list[Slide] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.latest = Slide("title", self.title)
        self.slides.append(self.latest)
        self.section, self.heading = "", self.title
        # What waits for the next slide, or for the next exhibit.
        self.notes: list[str] = []
        self.lead: list[str] = []
        self.steps: list[str] = []
        self.question = self.answer = ""
        self.awaits_comment = False

    def read(self, cells: list[NotebookNode]) -> None:
        cues = [Cues(cell) for cell in cells]
        shown = [shown_by(each) for each in cues]
        for place, cell in enumerate(cells):
            coming = next_shown(cells[place + 1 :], shown[place + 1 :])
            if cell.cell_type == "markdown":
                self.read_prose(cues[place], isinstance(coming, Exhibit | Prediction))
            for each in shown[place]:
                if isinstance(each, Exhibit):
                    self.show(each)
                elif isinstance(each, Prediction):
                    self.predict(each, cues[place], coming)
                else:
                    context = self.set_scene(cell.metadata.get(CONTEXT, ""), each)
                    self.add(kinds.poll_slide(each, context))
            self.faults += [f"cell {place + 1}: {fault}" for fault in cues[place].faults]
        self.latest.notes += self.notes
        for slide in [*self.slides, *self.spare]:
            if slide.kind == "exhibit" and slide.exhibit and not (slide.lead or slide.views):
                slide.lead = escape(slide.exhibit.caption)

    def add(self, slide: Slide) -> None:
        slide.notes[:0], self.notes = self.notes, []
        (self.spare if self.section.startswith("Optional") else self.slides).append(slide)
        self.latest, self.awaits_comment = slide, False

    def note(self, text: str) -> None:
        """With the slide that is up, unless the prose has moved on to the next."""
        moved_on = self.notes or self.lead or self.steps or self.latest.kind == "poll"
        (self.notes if moved_on else self.latest.notes).append(text)

    def set_scene(self, setting: str, asked: Prediction | QuickQuestion) -> str:
        """What a question needs goes on its slide if there is room, and otherwise before it."""
        if not setting or kinds.has_room_for(setting, asked):
            return setting
        self.add(Slide("points", "For the next question", setting))
        return ""

    def predict(self, asked: Prediction, cues: Cues, coming: Shown | None) -> None:
        def find_option(quote: str) -> int | None:
            return next((n for n, each in enumerate(asked.options) if each.startswith(quote)), None)

        live = coming if isinstance(coming, Exhibit) and coming.is_live else None
        figure = live if cues.switch("preview", False) else None
        self.add(kinds.prediction_slide(asked, self.set_scene(" ".join(self.lead), asked), figure))
        self.question, self.answer = asked.question, ""
        for right in cues.quoted("answer", find_option) or []:
            option = f"{ascii_uppercase[right]} ✓ {kinds.inline(asked.options[right])}"
            self.answer = f"{VERDICT}{option}</strong>"
            self.latest.notes.append(f"The answer will be {self.answer}")
        if not isinstance(coming, Exhibit):  # Nothing will show the answer, so this slide does.
            self.latest.views += [self.answer] if self.answer else []
            self.lead, self.question, self.answer = [], "", ""

    def show(self, exhibit: Exhibit) -> None:
        lead = self.question or " ".join(self.lead)
        slide = Slide("exhibit", self.heading, lead, exhibit, first_click=0)
        if self.steps:
            steps = captions(self.steps, exhibit)
            slide.lead, *slide.views = [f'<b class="try">Try it.</b> {step}' for step in steps]
        if self.answer:
            slide.views.append(self.answer)
        slide.shows_me = len(slide.views) - bool(self.answer)
        self.add(slide)
        self.lead, self.steps, self.question, self.answer = [], [], "", ""
        self.awaits_comment = True

    def comment(self, said: list[str], showing: list[str] | None) -> None:
        """The answer to a prediction shares its click with the first words, if there is room."""
        slide = self.latest
        if slide.views and slide.views[-1].startswith(VERDICT) and slide.views[-1].endswith(">"):
            said = [slide.views.pop(), *said]
        waiting: list[str] = []
        for sentence in said:
            shows = sentence in (showing or [])
            if shows or (waiting and waiting[-1].rstrip("*").endswith("?")):
                slide.views += captions(waiting, slide.exhibit)
                waiting = []
            if shows:
                slide.shows_me = len(slide.views)
            waiting.append(sentence)
        slide.views += captions(waiting, slide.exhibit)

    def read_prose(self, cues: Cues, before_exhibit: bool) -> None:
        blocks = blocks_in(cues.cell.source)
        opening = len(self.slides) == 1 and not any(b.text.startswith("##") for b in blocks)
        chosen = Excerpts(blocks, cues, self.awaits_comment, before_exhibit, opening)
        for number, block in enumerate(blocks):
            if chosen.is_omitted(number) and block.kind != "paragraph":
                self.note(block.text)
            elif block.kind == "heading":
                self.begin(block.text)
            elif block.kind == "paragraph" or chosen.of("above", number):
                self.read_paragraph(chosen, number)
            else:
                self.read_display(block, blocks[number - 1].text if number else "", cues.cell)
        self.awaits_comment = False

    def begin(self, line: str) -> None:
        marks, _, words = line.partition(" ")
        if marks == "#" and len(self.slides) == 1:
            return
        self.heading, self.lead = words.strip(), []
        if len(marks) <= 2:
            self.section = self.heading
        self.notes.append(f"**{self.heading}**")

    def is_reference(self) -> bool:
        """What follows the recap, such as the same in R, is for looking up."""
        return self.section == "Recap" != self.heading

    def read_paragraph(self, chosen: Excerpts, number: int) -> None:
        block = chosen.blocks[number]
        above, points, below = (chosen.of(role, number) for role in ("above", "points", "below"))
        if block.text.startswith(TRY_IT):
            if chosen.before_exhibit:
                self.steps = chosen.instructions(number)
                self.notes.append(block.text)
            else:
                self.make_points([TRY_IT, *chosen.instructions(number)], block.text, False)
        elif block.text.startswith(BREAK):
            self.add(Slide("pause", "A break", " ".join(chosen.instructions(number))))
            self.latest.notes.append(block.text)
        elif block.text.startswith(NEXT):
            self.latest.notes, self.notes = self.latest.notes + self.notes, [block.text]
            self.add(kinds.closing_slide(block.text.removeprefix(NEXT).strip()))
        elif self.is_reference():
            self.note(block.text)
        else:
            if above and self.awaits_comment:
                self.comment(above, chosen.showing())
                self.latest.notes.append(block.text)
            else:
                points = above + points
            self.make_points(points, block.text, chosen.opening)
            self.lead += below
            if below or not (above or points):
                self.note(block.text)

    def make_points(self, points: list[str], paragraph: str, opening: bool) -> None:
        """A paragraph's points stay together, and join those before them if there is room."""
        for group in in_groups(points, SLIDE_WORDS):
            said = "\n\n".join(joined(group))
            latest = self.latest
            same = latest.kind == "points" and latest.heading == self.heading
            both = f"{latest.lead}\n\n{said}"
            if (
                same
                and not opening
                and length(both) <= SLIDE_WORDS
                and both.count("\n\n") < MOST_POINTS
            ):
                latest.lead = both
                latest.notes, self.notes = latest.notes + self.notes, []
            else:
                self.add(
                    kinds.opening_slide(group) if opening else Slide("points", self.heading, said)
                )
            self.latest.notes.append(paragraph)

    def read_display(self, block: Block, before: str, cell: NotebookNode) -> None:
        exhibit = None
        if block.kind == "fence" and not self.is_reference():
            exhibit = fenced(block.text)
        elif block.kind == "image":
            exhibit = image_in(block.text, cell, self.folder)
        if exhibit:
            self.lead = [self.take_lead(before)]
            self.notes.append(block.text)
            self.show(exhibit)
        elif block.kind in ("list", "table"):
            heading, lead = self.heading, self.take_lead(before)
            if lead.startswith(AIMS):
                heading, lead = AIMS.strip("*"), ""
            if block.kind == "list":
                made = kinds.list_slides(block, heading, lead, self.section == "Recap")
            else:
                made = kinds.table_slides(block, heading, lead)
            for slide in made:
                self.add(slide)
                slide.notes.append(block.text)
        else:
            self.note(block.text)

    def take_lead(self, before: str) -> str:
        """The last point moves to the slide of the list or table that it leads into."""
        slide = self.latest
        rest, _, last = slide.lead.rpartition("\n\n")
        leads = slide.kind in ("points", "opening") and last.rstrip(".")[-12:] in before[-14:]
        if not leads or length(last) > TWO_LINES or "$$" in last:
            return ""
        slide.lead = rest
        if not rest:
            (self.spare if self.section.startswith("Optional") else self.slides).pop()
            self.notes[:0] = slide.notes
        return last
