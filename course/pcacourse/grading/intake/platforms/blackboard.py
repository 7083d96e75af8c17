"""Blackboard: `TITLE_USERNAME_attempt_TIME_FILE` with a receipt, and the Grade Center's sheet."""

import re
from collections.abc import Iterator
from datetime import datetime
from os.path import commonprefix

from pcacourse.grading.intake.findings import Finding
from pcacourse.grading.intake.sheet import NUMBER, Grid, Line, MarkColumn, Sheet
from pcacourse.grading.intake.uploads import Clues, Upload, matches, own_name, seconds
from pcacourse.grading.store.people import Person

FILE = re.compile(r"(?P<who>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)")
RECEIPT = re.compile(r"[^:\n]*:\s*(?P<name>.*) \((?P<username>[^()\n]+)\)")
# The title may hold brackets too, so the points are in the last pair.
COLUMN = re.compile(r"(?P<title>.*?) ?\[(?P<about>[^\[\]]*\d[^\[\]]*)\] ?\|(?P<id>\d+)")
NOT_POINTS = re.compile(r"\b(Percentage|Letter|Text|Complete/Incomplete)$")


def uploads(findings: list[Finding], clues: Clues) -> Iterator[Upload]:
    found = list(matches(findings, FILE))
    receipts = {
        match["who"]: receipt
        for finding, match, _, _ in found
        if match["file"] is None and (receipt := RECEIPT.match(finding.file.opening()))
    }
    # A title and a username may both hold underscores. The title is what all the names share.
    titles = [who.removesuffix(receipt["username"]) for who, receipt in receipts.items()]
    shared = commonprefix([*titles, *(match["who"] for _, match, _, _ in found)])  # noqa: RUF071
    title = shared[: shared.rfind("_") + 1]
    for finding, match, _, below in found:
        if receipt := receipts.get(match["who"]):
            name, username = receipt["name"], receipt["username"]
        else:
            name, username = "", username_in(match["who"], title, clues)
        try:
            moment = datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S")
        except ValueError:
            continue
        sender, file = account(username, name), own_name(match["file"] or "a receipt", below)
        assignment = match["who"].removesuffix(username)
        yield Upload(
            finding, sender, username, file, seconds(moment), str(moment), assignment=assignment
        )


def username_in(who: str, title: str, clues: Clues) -> str:
    endings = [who[gap.end() :] for gap in re.finditer("_", who)]
    known = [ending for ending in endings if clues.people.with_id(f"blackboard:{ending}")]
    return known[0] if known else who.removeprefix(title)


def account(username: str, name: str, number: str = "") -> Person:
    shown = f"{name} ({username})" if name else username
    return Person.known_by(shown, name=name, blackboard=username, number=number)


def sheet(grid: Grid) -> Sheet | None:
    found = grid.matching(COLUMN)
    if not found:
        return None
    at = grid.headings.index("Username") if "Username" in grid.headings else 2
    lines = {
        number: Line(
            account(row[at], " ".join(reversed(row[:at])).strip(), grid.under("Student ID", row))
        )
        for number, row in grid.body.items()
        if at < len(row) and row[at]
    }
    columns = []
    for index, match in found:
        refusal = "set the column's primary display to Score, and download the sheet again."
        points = NUMBER.findall(match["about"])[0]
        refusal *= bool(NOT_POINTS.search(match["about"]))
        columns.append(MarkColumn(index, match["title"], points, f"column:{match['id']}", refusal))
    return Sheet(grid, "blackboard", lines, columns, range(found[0][0]))
