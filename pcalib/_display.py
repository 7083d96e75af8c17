"""How a result shows itself: a headline over the first few columns of a table."""

from html import escape

import pandas as pd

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
