"""Saying more of a wrong answer than its value can tell, by trying the learner's own code."""

import io
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from pcacourse.checking.collecting import collect, quietly
from pcacourse.checking.comparing import listed
from pcacourse.checking.encoding import decode
from pcacourse.checking.following import answers_used, blame, follows
from pcacourse.checking.judging import judge
from pcacourse.checking.keys import Key, read_visible
from pcacourse.checking.locate.by_hand import small_failure
from pcacourse.checking.locate.guarding import Abandoned, Deadline, chance_kept, lapack_silenced
from pcacourse.checking.locate.replay import Replay, Work
from pcacourse.checking.locate.search import Pointer, locate
from pcacourse.checking.locate.trials import judged, results
from pcacourse.checking.statements import last_writer, sources
from pcacourse.checking.verdicts import Verdict

SECONDS = 1.0
RIGHT = "_pca_course_right"


def explain(
    verdict: Verdict,
    keys: Mapping[str, Key],
    cells: Iterable[str],
    namespace: Mapping[str, Any],
    deadline: Deadline | None = None,
) -> Verdict:
    """A verdict that is no more right than this one. `cells` are those run so far, in order."""
    key = keys[verdict.question]
    if key.options or key.is_withheld or verdict.right:
        return verdict
    # Whatever goes wrong in a trial, the learner still has the verdict that they came for.
    with suppress(Abandoned, Exception), chance_kept(), lapack_silenced(), quietly(io.StringIO()):
        deadline = deadline or Deadline(SECONDS)
        work = Work.of(cells, namespace)
        if sources(work.statements, key.variables):
            return _explain(work, key, keys, verdict, deadline)
    return verdict


def explain_in_notebook(request: dict[str, Any], namespace: Mapping[str, Any]) -> dict[str, Any]:
    """For `pca-course check`: the verdict that `check` would show at this place."""
    keys = read_visible(Path.cwd()).keys
    key = keys[request["question"]]
    verdict = judge(key, collect(key.request(), namespace))
    return asdict(explain(verdict, keys, request["cells"], namespace))


def _explain(
    work: Work, key: Key, keys: Mapping[str, Key], verdict: Verdict, deadline: Deadline
) -> Verdict:
    if stale := _out_of_date(work, key, keys):
        message = f"This was worked out before you last changed {listed(stale)}. Run the cells "
        return Verdict(key.name, "follows", f"{message}from there to here again.", follows=stale[0])
    used = answers_used(key, keys, work.statements)
    earlier = [(other, _standing(work, other, deadline)) for other in used]
    right = [name for other, its in earlier if its.right for name in other.variables]
    trusted = set(sources(work.statements, right))
    if causes := [(other, its) for other, its in earlier if not its.right]:
        with suppress(Abandoned):
            return _with_causes_mended(work, key, verdict, causes, trusted, deadline)
        return blame(verdict, causes)
    if verdict.status != "wrong":
        return verdict
    with suppress(Abandoned):
        example = small_failure(work, key, deadline.share(0.2))
        verdict = replace(verdict, detail="\n\n".join(filter(None, [verdict.detail, example])))
    pointer = locate(work, key, verdict, trusted, deadline)
    return _pointed(verdict, pointer) if pointer else verdict


def _standing(work: Work, key: Key, deadline: Deadline) -> Verdict:
    if key.is_function:
        return judged(key, results(Replay(work, key), deadline))
    return judge(key, collect(key.request(), work.namespace))


def _out_of_date(work: Work, key: Key, keys: Mapping[str, Key]) -> list[str]:
    """Earlier answers that were rewritten after this one had used them."""
    statements = work.statements
    answers = {name for other in keys.values() if other is not key for name in other.variables}
    own = {last_writer(statements, name) for name in key.variables}
    return [
        name
        for place, names in sources(statements, key.variables).items()
        for name in sorted(names & answers - set(key.variables))
        if (latest := last_writer(statements, name) or 0) > max(p or 0 for p in own)
        and statements[latest].source != statements[place].source
    ]


def _with_causes_mended(
    work: Work,
    key: Key,
    verdict: Verdict,
    causes: list[tuple[Key, Verdict]],
    trusted: set[int],
    deadline: Deadline,
) -> Verdict:
    """See what this answer would be if the earlier ones were right. `Abandoned` if none can say."""
    mended: dict[int, str] = {}
    values: dict[str, Any] = {}
    for cause, its in causes:
        if cause.is_function:
            pointer = locate(work, cause, its, trusted, deadline.share(0.6))
            if not pointer or not pointer.telling:
                raise Abandoned
            if not judged(cause, results(Replay(work, cause), deadline, pointer.mended)).right:
                raise Abandoned
            mended |= pointer.mended
        elif cause.signs or cause.cases[0]["must"]:
            raise Abandoned
        else:
            right = decode(cause.cases[0]["right"][0])
            values |= right if len(cause.variables) > 1 else {cause.name: right}
    for name in values:
        if (place := last_writer(work.statements, name)) is not None:
            source = mended.get(place, work.statements[place].source)
            mended[place] = f"{source}\n{name} = {RIGHT}[{name!r}]"

    after = results(Replay(work, key, mended), deadline, mended, {RIGHT: values})
    names, would_be = [cause.name for cause, _ in causes], judged(key, after)
    if would_be.right:
        return follows(key.name, names, proven=True)
    # A wrong value may have come with a wrong table, which the right value does not replace.
    if values and not would_be.mistake:
        raise Abandoned
    also = f"It also uses your answer to {listed(names)}, which needs mending as well."
    return replace(would_be, message=f"{would_be.message} {also}")


def _pointed(verdict: Verdict, pointer: Pointer) -> Verdict:
    where = "this line"
    if len(pointer.lines) > 1:
        where = "either of these lines" if pointer.either else "each of these lines"
    what = f"`{pointer.part}`" if pointer.part else "your answer"
    effect = "makes {} right" if pointer.telling else "gets {} past the check, so start there"
    message = f"A small change to {where} {effect.format(what)}. {pointer.advice}"
    return replace(
        verdict,
        status="located",
        lines="\n".join(pointer.lines),
        message=f"{message.strip()}\n{verdict.message}",
    )
