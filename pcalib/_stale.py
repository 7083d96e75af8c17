"""Keep a notebook's later steps from using results that an earlier step has outdated."""

import ast
import re
from collections.abc import Collection
from typing import Any


class StaleResults:
    """After each cell, forget what was made from any result that the cell set or failed to set.

    Only the given `names` are ever forgotten, so a copy under another name is safe.
    """

    def __init__(self, shell: Any, names: Collection[str]) -> None:
        self.shell, self.names = shell, set(names)
        self.made_from: dict[str, set[str]] = {}

    def __call__(self, result: Any) -> None:
        if result is None:  # IPython gives none for a cell that was cancelled
            return
        made, used = self._names_in(result.info.raw_cell)
        self.made_from.update(dict.fromkeys(made, used - made))
        stale = set(made)
        while more := {name for name, sources in self.made_from.items() if sources & stale} - stale:
            stale |= more
        for name in stale - made if result.success else stale:
            self.shell.user_ns.pop(name, None)

    def _names_in(self, source: str) -> tuple[set[str], set[str]]:
        """Give the results that a cell sets, and those that it reads."""
        try:
            tree = ast.parse(self.shell.transform_cell(source))
        except SyntaxError:
            return set(re.findall(r"(\w+) *=(?!=)", source)) & self.names, set()
        found = [n for n in ast.walk(tree) if isinstance(n, ast.Name) and n.id in self.names]
        made = {name.id for name in found if isinstance(name.ctx, ast.Store)}
        return made, {name.id for name in found} - made


def forget_when_stale(shell: Any, names: Collection[str]) -> None:
    """Watch these names in an IPython shell, unless that is being done already."""
    if not any(isinstance(hook, StaleResults) for hook in shell.events.callbacks["post_run_cell"]):
        shell.events.register("post_run_cell", StaleResults(shell, names))
