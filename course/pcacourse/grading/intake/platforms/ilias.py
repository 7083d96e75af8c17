"""ILIAS: `TITLE/SUBMISSIONS/LAST_FIRST_LOGIN_ID/FILE`."""

import re
from collections import defaultdict
from collections.abc import Iterator

from pcacourse.grading.intake.findings import Finding
from pcacourse.grading.intake.platforms.folders import Layout, Node
from pcacourse.grading.intake.uploads import Clues, Upload, matches
from pcacourse.grading.store.people import Person

FOLDER = re.compile(r"(?P<last>[^_]+)_(?P<first>.+)_(?P<login>[^_]+)_(?P<id>[1-9]\d*)")


def uploads(findings: list[Finding], clues: Clues) -> Iterator[Upload]:
    """None at all if the folders are a class's sections, or their numbers are not ids."""
    found = [each for each in matches(findings, FOLDER, first=1) if each[3]]
    folders, contents = defaultdict(set), defaultdict(list)
    for finding, match, above, _ in found:
        folders[match["id"]].add(match[0])
        contents[*above, match[0]].append(finding)
    layout = Layout(clues)
    crowded = [parts for parts in contents if layout.crowd_in(Node(parts, contents[parts]), False)]
    if 2 * len(crowded) > len(contents) or any(len(names) > 1 for names in folders.values()):
        return
    for finding, match, _, below in found:
        name = f"{match['first']} {match['last']}".replace("_", " ")
        shown = f"{name} ({match['login']})"
        # A part of the download, without its outer folders, is read as plain folders.
        sender = Person.known_by(shown, name=name, ilias=match["id"], folder=match[0])
        yield Upload(finding, sender, match[0], "/".join(below))
