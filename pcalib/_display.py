"""What the user sees: a result as text or HTML, and a bar while long work runs."""

import sys
from collections.abc import Iterable
from html import escape

import pandas as pd

PATIENCE_SECONDS = 3.0

SHOWN = 8


def as_text(headline: str, table: pd.DataFrame) -> str:
    """Lay a result out for a terminal."""
    body = table.iloc[:, :SHOWN].to_string(float_format=_number)
    return f"{_caption(headline, table)}\n{body}"


def as_html(headline: str, table: pd.DataFrame) -> str:
    """Lay a result out for a notebook."""
    body = table.iloc[:, :SHOWN].to_html(float_format=_number, border=0)
    return f"<div><p><strong>{escape(_caption(headline, table))}</strong></p>{body}</div>"


def _caption(headline: str, table: pd.DataFrame) -> str:
    count = table.shape[1]
    return headline + (f": the first {SHOWN} of {count} components" if count > SHOWN else "")


def _number(value: float) -> str:
    return f"{value:.4f}" if value == 0 or abs(value) >= 1e-4 else f"{value:.1e}"


def progress(steps: range, doing: str) -> Iterable[int]:
    """Go through the steps, with a bar if they take more than a few seconds."""
    from tqdm import tqdm

    # A notebook paints stderr red, as if something had gone wrong.
    return tqdm(steps, doing, delay=PATIENCE_SECONDS, leave=False, file=sys.stdout)
