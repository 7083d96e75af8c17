"""The half of a check that runs in the student's process. It knows no answer."""

import io
import json
import linecache
import pickle
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any

import numpy as np
from IPython.utils.capture import capture_output

from pcacourse.checking.drawing import ID_VARIABLE, spelt_id
from pcacourse.checking.encoding import MAX_TEXT, TooLarge, decode, encode
from pcacourse.checking.ready_made import ready_made_spoilt

MAX_BYTES = 4_000_000
MAX_PRINTED = 600


def collect(request: Mapping[str, Any], namespace: Mapping[str, Any]) -> dict[str, Any]:
    """Read the student's variables, or call their function on each input of `Key.request()`.

    Gives `{"missing": name}`, or `{"results": [...]}` with one result for each case of the key.
    """
    names = request["variables"]
    for name in names:
        if name not in namespace or namespace[name] is ... or namespace[name] is None:
            return {"missing": name}
    if request.get("personal") and not spelt_id(namespace.get(ID_VARIABLE)):
        return {"no_id": True}
    values = {name: namespace[name] for name in names}
    answer = values if len(names) > 1 else values[names[0]]

    if request["calls"] is None:
        results = [_result(lambda: answer, namespace)]
    elif callable(answer):
        results = [_call(answer, arguments, namespace) for arguments in request["calls"]]
        if request.get("from_scratch") and "value" in results[-1]:
            with ready_made_spoilt() as used:
                again = _call(answer, request["calls"][-1], namespace)
            # An error here is a student's own test, which has found the library to be wrong.
            if used and "value" in again:
                results[-1]["with_ready_made_spoilt"] = again
    else:
        return {"not_a_function": True}
    if len(json.dumps(results)) >= MAX_BYTES - 100:
        results = [{"too_large": True} for _ in results]
    return {"results": results}


def _call(
    function: Callable[..., Any], encoded: list[Any], namespace: Mapping[str, Any]
) -> dict[str, Any]:
    arguments = decode(encoded)
    data = _without_generators(arguments)
    before = _image(data)
    # A generator is encoded as its next draw, so one that has been used looks different.
    generators = [argument for argument in arguments if isinstance(argument, np.random.Generator)]
    unused = encode(generators)
    result = _result(lambda: function(*arguments), namespace)
    result["unused_generator"] = bool(generators) and encode(generators) == unused
    result["changed_input"] = _image(data) != before and _differs(data, encoded)
    return result


def _without_generators(arguments: list[Any]) -> list[Any]:
    return [argument for argument in arguments if not isinstance(argument, np.random.Generator)]


def _image(data: list[Any]) -> object:
    """Quick to take, and never loaded. If it stays the same, so have the data."""
    try:
        return pickle.dumps(data)
    except Exception:  # The function has put something of its own in there.
        return object()


def _differs(data: list[Any], encoded: list[Any]) -> bool:
    try:
        return json.dumps(encode(data)) != json.dumps(encode(_without_generators(decode(encoded))))
    except TooLarge:
        return True


def _result(compute: Callable[[], Any], namespace: Mapping[str, Any]) -> dict[str, Any]:
    printed = _Beginning()
    result: dict[str, Any]
    try:
        with quietly(printed):
            result = {"value": encode(compute())}
    except KeyboardInterrupt:
        raise
    except TooLarge:
        result = {"too_large": True}
    except BaseException as error:
        result = {
            "error": type(error).__name__[:MAX_TEXT],
            "said": traceback.format_exception_only(error)[0].strip()[: 2 * MAX_TEXT],
            "line": _own_line(error, namespace),
        }
    return result | {"printed": printed.getvalue()}


def _own_line(error: BaseException, namespace: Mapping[str, Any]) -> str:
    """The last line that the student wrote on the way to an error."""
    line = ""
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_globals is namespace:
            line = linecache.getline(frame.f_code.co_filename, number)
    return line.strip()[:MAX_TEXT]


class _Beginning(io.StringIO):
    """Keeps the start of what is written to it, however much that is."""

    def write(self, text: str) -> int:
        super().write(text[: MAX_PRINTED - self.tell()])
        return len(text)


@contextmanager
def quietly(printed: io.StringIO) -> Iterator[None]:
    """Let nothing out: nbgrader takes marks for stderr, and any output could show unseen inputs."""
    figures = _open_figures()
    try:
        with (
            capture_output(stdout=False, stderr=False),
            redirect_stdout(printed),
            redirect_stderr(_Beginning()),
            warnings.catch_warnings(action="ignore"),
        ):
            yield
    finally:
        for number in _open_figures() - figures:
            sys.modules["matplotlib.pyplot"].close(number)


def _open_figures() -> set[int]:
    pyplot = sys.modules.get("matplotlib.pyplot")
    return set(pyplot.get_fignums()) if pyplot else set()
