"""What became of every file in a download, and what the instructor should hear of that."""

from collections import defaultdict
from dataclasses import dataclass, field

from pcacourse.grading.intake.findings import Finding
from pcacourse.grading.intake.uploads import Upload
from pcacourse.grading.store.classroom import HandIn
from pcacourse.notebooks.repair import some

ACCOUNT = "files.csv"
COLUMNS = ("file", "student", "outcome", "why")
MOST_LISTED = 10


@dataclass
class Account:
    lines: list[tuple[str, str, str, str]] = field(default_factory=list)
    # Each kind of remark, with the students or files that it is about.
    remarks: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def add(self, finding: Finding, student: str, outcome: str, why: str = "") -> None:
        self.lines.append((finding.file.path, student, outcome, why))

    def unowned(self, finding: Finding) -> None:
        if not finding.is_notebook:
            self.add(finding, "", "set aside", "It is not a notebook, and bears no student's name.")
            return
        self.add(finding, "", "not understood", "Nothing says whose it is.")
        remark = (
            "Not marked, since nothing says whose: {}. Give each by itself, with --student NAME."
        )
        self.remarks[remark].append(finding.file.path)

    def removed(self, uploads: list[Upload], name: str) -> None:
        for upload in uploads:
            self.add(upload.finding, "", "set aside", f"{name} was removed from the class.")
        remark = "Removed before, so not marked: {}. To undo that, add --student NAME=NAME."
        self.remarks[remark].append(name)

    def other_file(self, upload: Upload, student: str) -> None:
        if problem := upload.finding.problem:
            self.add(upload.finding, student, "not understood", f"It {problem}.")
        else:
            self.add(upload.finding, student, "set aside", "It is not a notebook.")

    def stray(self, upload: Upload, student: str, exercises: list[str], is_all: bool) -> None:
        name = upload.finding.exercise or ""
        why = f"It is {name}, and this download is for {' or '.join(exercises)}."
        self.add(upload.finding, student, "set aside", why)
        if is_all:
            options = " ".join(f"--exercise {each}" for each in [*exercises, name])
            remark = (
                f"Sent only {name}, which was not marked: {{}}. If the class could choose it, add"
                f" {options}. To mark it as late work, give that notebook by itself."
            )
            self.remarks[remark].append(student)
        elif upload.finding.answers:
            self.remarks[f"Strays of {name}, not marked: {{}}."].append(
                f"{student} ({upload.name})"
            )

    def notebooks(self, uploads: list[Upload], student: str, counts: HandIn) -> None:
        for upload in uploads:
            if upload.finding.digest == counts.digest:
                self.add(upload.finding, student, "marked")
            else:
                why = "Later work counts." if upload.finding.answers else "It is blank."
                self.add(upload.finding, student, "set aside", why)
        digests = {upload.finding.digest for upload in uploads if upload.finding.answers}
        if digests and counts.digest not in digests:
            remark = (
                "The class has later work, whose marks stand: {}. If an earlier notebook should"
                " count after all, give it by itself, with --student NAME."
            )
            self.remarks[remark].append(student)

    def summary(self) -> list[str]:
        return [remark.format(some(names, MOST_LISTED)) for remark, names in self.remarks.items()]
