"""Brightspace: `USERID-FOLDERID - NAME - Mar 2, 2026 915 AM - FILE`, or a folder so named."""

import re
from collections.abc import Iterator
from dataclasses import replace

from dateutil.parser import parse

from pcacourse.grading.intake.findings import Finding
from pcacourse.grading.intake.uploads import Clues, Upload, matches, own_name, seconds
from pcacourse.grading.store.people import Person

FILE = re.compile(
    r"(?P<id>\d+)-(?P<folder>\d+) ?- (?P<name>.+?) ?- "
    r"(?P<day>(?:(?! - ).)*\d{4}(?:(?! - ).)*?),? "
    r"(?P<hour>\d\d?)[:_.]?(?P<minute>\d\d)(?P<half>\s?[AaPp][Mm])?(?: - (?P<file>.+))?"
)


def uploads(findings: list[Finding], clues: Clues) -> Iterator[Upload]:
    for finding, match, _, below in matches(findings, FILE):
        name, number = match["name"], match["id"]
        sender = Person.known_by(f"{name} ({number})", name=name, brightspace=number)
        file = own_name(match["file"], below)
        upload = Upload(finding, sender, f"{number} - {name}", file, assignment=match["folder"])
        try:
            moment = parse(f"{match['day']} {match['hour']}:{match['minute']}{match['half'] or ''}")
        except ValueError:  # The month is in another language, so the files' own times must do.
            yield upload
        else:
            yield replace(upload, sequence=seconds(moment), timestamp=str(moment))
