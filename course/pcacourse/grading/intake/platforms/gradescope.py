"""Gradescope: `submission_N/FILE`, with the names in `submission_metadata.yml`."""

import re
from collections.abc import Iterator
from typing import Any

import yaml
from dateutil.parser import parse

from pcacourse.grading.intake.findings import Finding
from pcacourse.grading.intake.uploads import Clues, Doubt, Upload, matches, seconds
from pcacourse.grading.store.people import Person

FOLDER = re.compile(r"submission_\d+")
METADATA = "submission_metadata.yml"
# It leaves every value as text, so that an ID keeps its zeros.
LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def uploads(findings: list[Finding], clues: Clues) -> Iterator[Upload]:
    found = [each for each in matches(findings, FOLDER) if each[3]]
    wanted = {(*above, METADATA) for _, _, above, _ in found}
    files = {f.file.parts[:-1]: f.file for f in findings if f.file.parts in wanted}
    try:
        listings = {above: yaml.load(file.read(), LOADER) for above, file in files.items()}
        for finding, match, above, below in found:
            entry = listings.get(above, {}).get(match[0], {})
            senders = list(map(submitter, entry.get(":submitters") or []))
            moment = parse(entry[":created_at"]) if ":created_at" in entry else None
            sequence, stamp = (seconds(moment), str(moment)) if moment else (None, None)
            group = match[0] if len(senders) > 1 else ""
            for sender in senders:
                label = min(sender.of_kind("email"), default=f"{match[0]} {sender.name}")
                yield Upload(finding, sender, label, "/".join(below), sequence, stamp, group=group)
    except (yaml.YAMLError, AttributeError, TypeError, ValueError) as error:
        raise Doubt(f"{METADATA} cannot be read.", "Export the submissions again.") from error


def submitter(entry: dict[str, Any]) -> Person:
    name, email, number = (entry.get(key, "") for key in (":name", ":email", ":sid"))
    return Person.known_by(name or email, name=name, email=email, number=number)
