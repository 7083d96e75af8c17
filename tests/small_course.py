"""For tests that write an exercise of their own."""


def graded(cell, name, *, solution=False, points=None):
    cell.id = name
    cell.metadata.nbgrader = {
        "grade_id": name,
        "schema_version": 3,
        "grade": points is not None,
        "solution": solution,
        "locked": not solution,
        "task": False,
    } | ({} if points is None else {"points": points})
    if points and not solution:
        cell.metadata.tags = ["raises-exception"]
    return cell
