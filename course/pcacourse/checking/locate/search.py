"""Finding the line on which one small edit makes an answer right."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain

from pcacourse.checking.keys import Key
from pcacourse.checking.locate import troubles
from pcacourse.checking.locate.edits import Edit, edits_of, pairs_of
from pcacourse.checking.locate.guarding import Abandoned, Deadline
from pcacourse.checking.locate.replay import Replay, Work
from pcacourse.checking.locate.trials import Goal, judged, results
from pcacourse.checking.locate.watching import SEE, Kind, Watcher, kind_of
from pcacourse.checking.statements import last_writer, sources
from pcacourse.checking.verdicts import Verdict

ONE_RUN = 0.3  # of the time allowed
# Edits that are about as likely as the first to pass are tried too: they may be on other lines.
AS_LIKELY = 0.5
MOST_LINES = 2
# These can turn nearly any count or label into any other.
LUCKY = {troubles.BY_ONE, troubles.NUMBER, troubles.EXTRA, troubles.MISSING, troubles.LOG}


@dataclass(frozen=True)
class Pointer:
    """`mended` holds statements that work, by their places. It is never shown."""

    lines: list[str]
    advice: str
    part: str
    either: bool
    telling: bool
    mended: dict[int, str]


def locate(
    work: Work, key: Key, verdict: Verdict, trusted: Collection[int], deadline: Deadline
) -> Pointer | None:
    """The statements at `trusted` led to right answers, and are left alone."""
    replays, watchers, goal = {}, {}, None
    for place in _suspects(work, key, trusted):
        with suppress(Abandoned):
            replay, watcher = Replay(work, key, [place]), Watcher(work.statements[place].source)
            edited, extra = {place: watcher.source}, {SEE: watcher.see}
            before = results(replay, deadline.share(ONE_RUN), edited, extra)
            # If it comes out another way this time, nothing can be learnt from an edit.
            if judged(key, before).message == verdict.message:
                replays[frozenset([place])], watchers[place] = replay, watcher
                goal = goal or Goal(key, before)
    if goal is None:
        return None

    texts = {place: work.statements[place].source for place in watchers}
    telling = goal.telling = goal.telling and not any("round(" in one for one in texts.values())
    # Where one number can pass by luck, every edit is tried, in case other lines pass too.
    sure = telling or key.is_function
    passed: list[Edit] = []
    tried: set[str] = set()
    edits = edits_of(texts, watchers, _other_variables(work, key))
    for edit in chain(edits, pairs_of(edits) if telling else []):
        if deadline.passed or (passed and sure and edit.rarity > passed[0].rarity + AS_LIKELY):
            break
        known = telling and any(edit.lines >= other.lines for other in passed)
        if known or (not telling and not passed and _is_lucky(edit, key)):
            continue
        edited = edit.applied(texts)
        with suppress(Abandoned):
            if str(edited) not in tried:
                tried.add(str(edited))
                places = frozenset(edited)
                replays[places] = replays.get(places) or Replay(work, key, places)
                if goal.is_met(replays[places], edited, deadline.share(ONE_RUN)):
                    passed.append(edit)
    return _pointer(passed, texts, goal.part, telling) if passed else None


def _is_lucky(edit: Edit, key: Key) -> bool:
    """A function has to come right on several inputs, which luck seldom brings about."""
    if key.is_function:
        return edit.rarity > troubles.MISSING.rarity + 1
    return edit.trouble in LUCKY or edit.rarity > troubles.VARIABLE.rarity


def _pointer(passed: list[Edit], texts: dict[int, str], part: str, telling: bool) -> Pointer | None:
    first = passed[0]
    rivals = [edit for edit in passed if not edit.lines > first.lines]
    lines = sorted({line for edit in rivals for line in edit.lines})
    either = len(lines) > len(first.lines)
    if either and len(lines) > MOST_LINES:
        return None
    near = {edit.trouble for edit in rivals if edit.rarity <= first.rarity + AS_LIKELY}
    advice = first.trouble.advice if len(near) == 1 else ""
    shown = [texts[place].split("\n")[number - 1].strip() for place, number in lines]
    return Pointer(shown, advice, part, either, telling, first.applied(texts))


def _suspects(work: Work, key: Key, trusted: Collection[int]) -> list[int]:
    """Last first. An answer that is typed in has no line to point at."""
    statements = work.statements
    if key.is_function:
        found = sources(statements, key.variables, lambda _, p: statements[p].is_definition)
    else:
        found = sources(statements, key.variables, lambda _, place: place not in trusted)
    own = {last_writer(statements, name) for name in key.variables}
    return [
        place
        for place in reversed(found)
        if (statements[place].reads or statements[place].is_definition)
        and (place in own or place not in trusted)
    ]


def _other_variables(work: Work, key: Key) -> dict[str, Kind]:
    names = {name for statement in work.statements for name in statement.writes}
    usable = sorted(name for name in names & work.namespace.keys() if not name.startswith("_"))
    return {name: kind_of(work.namespace[name]) for name in usable if name not in key.variables}
