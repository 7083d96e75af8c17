"""Put moved cells back in the released order, and move as little as possible to do so."""

from nbformat import NotebookNode

from pcacourse.notebooks.matching import grade_id, is_answer, is_display_only, is_test

# For each place in a submission, the position of its original; None for the student's own cells.
Origins = list[int | None]
# What stands in the place of each submitted cell.
Places = list[list[NotebookNode]]


def place_for(position: int, originals: list[NotebookNode], origins: Origins) -> int:
    """After the cell that it followed. A test or an answer also waits for the student's cells."""
    earlier = [(o, i) for i, o in enumerate(origins) if o is not None and o < position]
    index = max(earlier)[1] + 1 if earlier else 0
    waits = is_test(originals[position]) or is_answer(originals[position])
    while waits and index < len(origins) and origins[index] is None:
        index += 1
    return index


def restore_order(originals: list[NotebookNode], origins: Origins) -> tuple[list[int], list[int]]:
    """The places in their new order, and the originals that moved. No origin may occur twice."""
    present = [origin for origin in origins if origin is not None]
    running = [origin for origin in present if order_matters(originals[origin])]
    if running == sorted(running):
        return list(range(len(origins))), []
    staying = in_order(present, originals)
    moved = sorted(set(present) - set(staying))
    order = [index for index, origin in enumerate(origins) if origin not in moved]
    for position in moved:
        index = place_for(position, originals, [origins[i] for i in order])
        order.insert(index, origins.index(position))
    return order, moved


def order_matters(original: NotebookNode) -> bool:
    named = grade_id(original) is not None
    return named and original.cell_type == "code" and not is_display_only(original)


def in_order(positions: list[int], originals: list[NotebookNode]) -> list[int]:
    """The largest set that is in order already. Of a cell and its test, the test gives way."""
    runs: list[tuple[int, list[int]]] = [(0, [-1])]
    for position in positions:
        weight, run = max(entry for entry in runs if entry[1][-1] < position)
        runs.append((weight + (2 if is_test(originals[position]) else 3), [*run, position]))
    return max(runs)[1][1:]
