"""The course's look for a notebook's own matplotlib code."""

from io import BytesIO

import matplotlib.pyplot as plt
from IPython.core.getipython import get_ipython
from matplotlib.figure import Figure

from pcalib.plots.style import STYLE

# Picture pixels to each screen pixel: sharp on a fine screen, at two thirds the bytes of "retina".
SHARPNESS = 1.5


def use_style() -> None:
    """Give every later figure the course's look and, in a notebook, a crisp picture with alt text.

    The alt text is the figure's label (`figure.set_label("...")`), or else its titles and axes.
    """
    shell = get_ipython()
    if shell is not None:
        # The first figure starts the inline backend, which would put its own formatter back.
        plt.close(plt.figure())
        shell.display_formatter.formatters["image/png"].for_type(Figure, _picture)
    plt.rcParams.update(STYLE)


def _picture(figure: Figure) -> tuple[bytes, dict[str, int | str]] | None:
    if not figure.axes:
        return None
    file = BytesIO()
    figure.savefig(file, format="png", dpi=SHARPNESS * figure.dpi, metadata={"Software": None})
    return file.getvalue(), {"width": round(figure.bbox.width), "alt": _alt_text(figure)}


def _alt_text(figure: Figure) -> str:
    parts = [figure.get_suptitle()]
    for ax in figure.axes:
        parts.append(ax.get_title("left") or ax.get_title())
        parts.append(" against ".join(filter(None, [ax.get_ylabel(), ax.get_xlabel()])))
    return str(figure.get_label()) or ". ".join(dict.fromkeys(filter(None, parts))) or "A figure"
