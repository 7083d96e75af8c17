"""An answer that is wrong because it is built on an earlier answer that is."""

from collections.abc import Mapping

from pcacourse.checking.comparing import listed
from pcacourse.checking.keys import Key
from pcacourse.checking.statements import Statement, last_writer, sources, statements_of
from pcacourse.checking.verdicts import Verdict


def answers_used(key: Key, keys: Mapping[str, Key], statements: list[Statement]) -> list[Key]:
    """The earlier questions whose answers the code of this one uses, in the exercise's order."""
    used = {
        name
        for place, names in sources(statements, key.variables).items()
        for name in names
        # A name that was set again afterwards held something else when it was used.
        if place == last_writer(statements, name)
    }
    earlier = list(keys.values())[: list(keys).index(key.name)]
    return [other for other in earlier if used & (set(other.variables) - set(key.variables))]


def blame(verdict: Verdict, earlier: list[tuple[Key, Verdict]]) -> Verdict:
    """Put a wrong answer down to the wrong ones that it uses, unless it has a slip of its own."""
    causes = [(key, cause) for key, cause in earlier if not cause.right]
    # A named mistake that none of those answers could hand on was made here.
    handed_on = any(verdict.mistake in key.mistakes for key, _ in causes)
    if not causes or (verdict.mistake and not handed_on):
        return verdict
    return follows(verdict.question, [key.name for key, _ in causes])


def traced(
    verdicts: Mapping[str, Verdict], keys: Mapping[str, Key], cells: Mapping[str, list[str]]
) -> dict[str, Verdict]:
    """The verdicts that follow from others. `cells` has the code that ran before each test."""
    found = {}
    for name, verdict in verdicts.items():
        if not verdict.right:
            used = answers_used(keys[name], keys, statements_of(cells[name]))
            earlier = [(key, verdicts[key.name]) for key in used if key.name in verdicts]
            found[name] = blame(verdict, earlier)
    return found


def follows(question: str, causes: list[str], *, proven: bool = False) -> Verdict:
    is_, those = ("is", "that answer") if len(causes) == 1 else ("are", "those answers")
    outlook = "Your code here is right" if proven else "Your code here may well be right"
    message = (
        f"This uses your answer to {listed(causes)}, which {is_} not right yet. {outlook}. "
        f"Mend {those} first, and then run the cells from there to here again."
    )
    return Verdict(question, "follows", message, follows=causes[0])
