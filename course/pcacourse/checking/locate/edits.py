"""The one-step edits of some statements, likeliest first."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import combinations, pairwise

from pcacourse.checking.locate import troubles
from pcacourse.checking.locate.rewrites import Rules
from pcacourse.checking.locate.troubles import Trouble
from pcacourse.checking.locate.watching import Kind, Span, Watcher, span

MOST_PAIRED = 60
PAIR_RARITY = 6


@dataclass(frozen=True)
class Change:
    """New text for a span of the statement at `place`."""

    place: int
    where: Span
    text: str


@dataclass(frozen=True)
class Edit:
    """One change, or the same one wherever a slip was repeated."""

    trouble: Trouble
    rarity: float
    changes: tuple[Change, ...]

    @property
    def lines(self) -> frozenset[tuple[int, int]]:
        return frozenset((change.place, change.where[0]) for change in self.changes)

    def applied(self, sources: Mapping[int, str]) -> dict[int, str]:
        edited: dict[int, str] = {}
        for change in sorted(self.changes, key=lambda change: change.where, reverse=True):
            # The parser counts columns in bytes.
            lines = edited.get(change.place, sources[change.place]).encode().split(b"\n")
            first, start, last, end = change.where
            joined = lines[first - 1][:start] + change.text.encode() + lines[last - 1][end:]
            edited[change.place] = b"\n".join([*lines[: first - 1], joined, *lines[last:]]).decode()
        return edited


def edits_of(
    sources: Mapping[int, str], watchers: Mapping[int, Watcher], others: Mapping[str, Kind]
) -> list[Edit]:
    """Likeliest first. `others` are variables from elsewhere that might have been meant."""
    edits, alike = [], defaultdict(list)
    for place, watcher in watchers.items():
        tree = ast.parse(sources[place])
        variables = watcher.variables if isinstance(tree.body[0], ast.FunctionDef) else others
        rules = Rules(tree, watcher.kinds, variables)
        for node, trouble, rarer, text in rules.everywhere():
            is_bare = isinstance(node, ast.Slice) or isinstance(rules.parent[node], ast.Subscript)
            bare = is_bare and getattr(rules.parent[node], "value", None) is not node
            change = Change(place, span(node), text if bare else f"({text})")
            edits.append(Edit(trouble, trouble.rarity + rarer, (change,)))
            for line in (None, (place, node.lineno)):
                alike[line, trouble, _difference(ast.unparse(node), text)].append(edits[-1])
        edits += _of_statements(place, sources[place], tree)
    repeated = [_together(group, 0.75) for group in alike.values() if 2 <= len(group) <= 4]
    return sorted([*edits, *filter(None, repeated)], key=lambda edit: edit.rarity)


def pairs_of(edits: list[Edit]) -> Iterator[Edit]:
    """Two likely edits of one line, for when no single one will do. Likeliest first."""
    by_line = defaultdict(list)
    for edit in edits:
        if len(edit.changes) == 1 and edit.rarity <= troubles.VARIABLE.rarity:
            by_line[edit.lines].append(edit)
    pairs = [pair for group in by_line.values() for pair in combinations(group[:MOST_PAIRED], 2)]
    for first, second in sorted(pairs, key=lambda pair: pair[0].rarity + pair[1].rarity):
        if both := _together([first, second], PAIR_RARITY):
            yield both if first.trouble == second.trouble else replace(both, trouble=troubles.TWO)


def _difference(old: str, new: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The words and signs that an edit takes out, and those that it puts in."""
    before, after = (re.findall(r"\w+|\*\*|[^\s()]", text) for text in (old, new))
    for word in list(before):
        if word in after:
            before.remove(word)
            after.remove(word)
    return tuple(before), tuple(after)


def _together(edits: list[Edit], rarer: float) -> Edit | None:
    """None if one change lies within another."""
    changes = sorted((edit.changes[0] for edit in edits), key=lambda c: (c.place, c.where))
    if any((a.place, a.where[2:]) > (b.place, b.where[:2]) for a, b in pairwise(changes)):
        return None
    return Edit(edits[0].trouble, max(edit.rarity for edit in edits) + rarer, tuple(changes))


def _of_statements(place: int, source: str, tree: ast.Module) -> Iterator[Edit]:
    def edit(trouble: Trouble, where: Span, text: str) -> Edit:
        return Edit(trouble, trouble.rarity, (Change(place, where, text),))

    for node in ast.walk(tree):
        match node:
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))):
                yield edit(troubles.UNKEPT, span(node), f"{name} = {ast.unparse(node)}")
            case ast.AugAssign(target, _, value):
                for sign in ("+", "-", "*", "/", ""):
                    text = f"{ast.unparse(target)} {sign}= {ast.unparse(value)}"
                    yield edit(troubles.OPERATOR, span(node), text)
            case ast.Assign([ast.Tuple([first, second]) as both]):
                text = f"{ast.unparse(second)}, {ast.unparse(first)}"
                yield edit(troubles.ORDER, span(both), text)
            case ast.Assign([ast.Name(name)], value) if name in ast.unparse(value):
                yield edit(troubles.EXTRA, span(node), "pass")
            case ast.Assign([ast.Name(name)], value):
                yield edit(troubles.UNKEPT, span(node), f"{name} += {ast.unparse(value)}")
            case ast.For(body=[_, *_, last]) | ast.While(body=[_, *_, last]):
                yield edit(troubles.INDENT, _indent_of(last), " " * node.col_offset)
            case ast.If(body=body, orelse=orelse):
                if orelse and source.split("\n")[orelse[0].lineno - 1].lstrip().startswith("elif"):
                    line, column, *_ = span(orelse[0])
                    yield edit(troubles.INDENT, (line, column, line, column + 2), "")
                elif len(body) > 1:
                    yield edit(troubles.INDENT, _indent_of(body[-1]), " " * node.col_offset)
        block = getattr(node, "body", None)
        for loop, after in pairwise(block) if isinstance(block, list) else ():
            if isinstance(loop, ast.For | ast.While):
                yield edit(troubles.INDENT, _indent_of(after), " " * loop.body[0].col_offset)


def _indent_of(statement: ast.stmt) -> Span:
    return statement.lineno, 0, statement.lineno, statement.col_offset
