"""The course's look for a notebook's own matplotlib code."""

from io import BytesIO
from typing import Any

import matplotlib.pyplot as plt
from IPython.core.getipython import get_ipython
from matplotlib.figure import Figure
from PIL import Image

from pcalib.plots.fonts import east_asian_fonts
from pcalib.plots.style import STYLE


def use_style() -> None:
    """Give every later figure the course's look and, in a notebook, a crisp picture with alt text.

    The alt text is the figure's label (`figure.set_label("...")`), or else its titles and axes.

    >>> use_style()
    >>> figure, ax = plt.subplots()
    >>> ax.spines["top"].get_visible()
    False
    """
    shell: Any = get_ipython()
    if shell is not None:
        # The first figure starts the inline backend, which would put its own formatter back.
        plt.close(plt.figure())
        shell.display_formatter.formatters["image/png"].for_type(Figure, _picture)
    plt.rcParams.update(STYLE | {"font.family": ["sans-serif", *east_asian_fonts()]})


def _picture(figure: Figure) -> tuple[bytes, dict[str, int | str]] | None:
    if not figure.axes:
        return None
    drawn, packed = BytesIO(), BytesIO()
    figure.savefig(drawn, format="tiff", dpi=2 * figure.dpi, bbox_inches="tight")
    # Twice the screen's resolution is crisp; 256 colours keep it as light as Jupyter's default.
    picture = Image.open(drawn).convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE)
    picture.save(packed, format="png")
    return packed.getvalue(), {"width": picture.width // 2, "alt": _alt_text(figure)}


def _alt_text(figure: Figure) -> str:
    parts = [figure.get_suptitle()]
    for ax in figure.axes:
        parts.append(ax.get_title("left") or ax.get_title())
        parts.append(" against ".join(filter(None, [ax.get_ylabel(), ax.get_xlabel()])))
    return str(figure.get_label()) or ". ".join(dict.fromkeys(filter(None, parts))) or "A figure"
