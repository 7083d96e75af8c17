"""totals.csv, with a row for each student, and each exercise's table of marks by question."""

from collections import defaultdict

from pcacourse.grading.grades import Row, counting
from pcacourse.grading.store.classroom import Classroom
from pcacourse.grading.store.people import ACCOUNTS
from pcacourse.grading.store.policy import POLICY, Policy
from pcacourse.grading.store.tables import Cell, write_csv

TOTALS = "totals.csv"


def write_totals(classroom: Classroom, policy: Policy, rows: list[Row]) -> None:
    """Each exercise as a percentage, and their weighted mean. Missing work counts as 0."""
    parts = parts_of_the_total(classroom, policy)
    names = list(dict.fromkeys(parts.values()))
    by_student = defaultdict(list)
    for row in rows:
        by_student[row.student_id].append(row)
    lines = []
    for student_id, theirs in by_student.items():
        # A resit competes with the first try. Any other later sitting replaces it.
        resits = [row for row in theirs if policy.terms(row.exercise).resit_of]
        others = counting(classroom, [row for row in theirs if row not in resits])
        shares: dict[str, float] = {}
        for row in (*others, *resits):
            if part := parts.get(row.exercise):
                shares[part] = max(row.share, shares.get(part, 0))
        excused = {parts.get(row.exercise) for row in others if row.is_excused}
        weights = {name: policy.terms(name).weight for name in shares if name not in excused}
        earned = sum(weight * shares[name] for name, weight in weights.items())
        total = percent(earned / sum(weights.values())) if any(weights.values()) else None
        cells = ["excused" if n in excused else percent(shares.get(n)) for n in names]
        waiting = [row.exercise for row in theirs if row.status == "to_review"]
        note = f"Not final: {', '.join(waiting)} to review." if waiting else ""
        lines.append([theirs[0].student, *details(classroom, student_id), *cells, total, note])
    write_csv(classroom.root / TOTALS, ["student", "id", "email", *names, "total", "note"], lines)


def on_few_takers(classroom: Classroom, policy: Policy, rows: list[Row]) -> list[str]:
    """A resit under a name of its own looks like any other exercise, until the policy says."""
    parts = parts_of_the_total(classroom, policy)
    remarks = []
    for sitting, part in parts.items():
        missing = [row.status == "missing" for row in rows if row.exercise == sitting]
        counts_alone = list(parts.values()).count(part) == 1 and policy.terms(part).weight
        if len(parts) > 1 and counts_alone and 2 * sum(missing) > len(missing):
            remarks.append(
                f"Most of the class has no work for {sitting}, and so a 0 for it in {TOTALS}. If it"
                f" is a resit or a choice, give it resit_of or instead_of in {POLICY}."
            )
    return remarks


def parts_of_the_total(classroom: Classroom, policy: Policy) -> dict[str, str]:
    """For each sitting, the exercise that it counts as."""
    alternatives = {
        other: names[0]
        for names in classroom.choices
        if is_either_or(classroom, names)
        for other in names[1:]
    }
    alternatives |= {
        other: sittings[0]
        for kept in classroom.sheets.values()
        for sittings in kept.plan.values()
        for other in sittings[1:]
    }

    def part(sitting: str) -> str:
        terms = policy.terms(sitting)
        return classroom.exercise_of(
            terms.resit_of or terms.instead_of or alternatives.get(sitting, sitting)
        )

    return {sitting: part(part(sitting)) for sitting in classroom.exercises}


def is_either_or(classroom: Classroom, exercises: list[str]) -> bool:
    """Each was all that someone did, and most of those who handed in did just one."""
    done = [
        {
            name
            for name, hand_in in s.hand_ins.items()
            if name in exercises and classroom.is_worked(hand_in)
        }
        for s in classroom.students.values()
    ]
    sole = [min(names) for names in done if len(names) == 1]
    return set(sole) == set(exercises) and 2 * len(sole) > sum(map(bool, done))


def percent(share: float | None) -> float | None:
    return None if share is None else round(100 * share, 2)


def details(classroom: Classroom, student_id: str) -> list[Cell]:
    if student_id not in classroom.students:
        return [student_id, ""]
    person = classroom.students[student_id].person()
    # A folder's name stands in for an ID only where no sheet has said who they are.
    kinds = ["number", "login", *ACCOUNTS] + ["folder"] * (not person.of_kind("email"))
    ids = [min(found) for kind in kinds if (found := person.of_kind(kind))]
    return [ids[0] if ids else "", min(person.of_kind("email"), default="")]


def write_questions(classroom: Classroom, rows: list[Row]) -> None:
    """An answer that is still to review has an empty cell."""
    for sitting in classroom.exercises:
        marked = [row for row in rows if row.exercise == sitting and row.marks]
        names = sorted(marked[0].questions) if marked else []
        lines = [
            [
                row.student,
                details(classroom, row.student_id)[0],
                *(None if row.marks[n].to_review else row.marks[n].score for n in names),
            ]
            for row in marked
        ]
        write_csv(classroom.root / "questions" / f"{sitting}.csv", ["student", "id", *names], lines)
