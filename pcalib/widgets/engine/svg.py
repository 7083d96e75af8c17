"""Matplotlib artists as compact SVG that takes its ink and paper from the reader's theme."""

import io
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Bbox, Transform

from pcalib.plots.style import INK, PAPER

POINTS_PER_INCH = 72
_PAGE = Bbox.from_extents(1, 1, 4000, 4000)
_NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])
# Matplotlib remembers the size of a text only as long as its renderer lives: here, for one frame.
_measure = lru_cache(maxsize=4096)(text_to_path.get_text_width_height_descent)


class _Renderer(RendererSVG):
    """Writes all of a line's solid markers as one path: a browser is slow with many elements."""

    def get_text_width_height_descent(
        self, s: str, prop: FontProperties, ismath: Any
    ) -> tuple[float, float, float]:
        return _measure(s, prop, ismath)

    def draw_markers(
        self,
        gc: GraphicsContextBase,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: Any = None,
    ) -> None:
        # A lone filled shape, such as a band, also arrives here, as one huge marker.
        is_round = marker_path is Path.unit_circle()
        if rgbFace is None or gc.get_linewidth() > 0 or (len(path) == 1 and not is_round):
            super().draw_markers(gc, marker_path, marker_trans, path, trans, rgbFace)
            return
        centres = trans.transform(path.vertices)
        left, bottom, right, top = (gc.get_clip_rectangle() or _PAGE).extents
        x, y = centres.T
        centres = centres[(x >= left - 1) & (x <= right + 1) & (y >= bottom - 1) & (y <= top + 1)]
        # Whole tenths of a point are quick to write. In a crowd, markers on one spot count once.
        tenths = np.rint(10 * (centres * [1, -1] + [0, self.height])).astype(int)
        if len(tenths) > 2000:
            tenths = np.column_stack(np.divmod(np.unique(tenths // 10 @ [4096, 1]), 4096)) * 10
        corners = 10 * marker_trans.transform(marker_path.vertices) * [1, -1]
        colour = to_hex(rgbFace[:3])
        if is_round:
            shape = "h0"
            width = np.ptp(corners[:, 0])
            paint = f"stroke: {colour}; stroke-width: {width:.0f}; stroke-linecap: round"
        else:
            steps = np.diff(corners[:-1], axis=0, prepend=[[0, 0]])
            shape = "m" + " ".join(f"{step:.0f}" for step in steps.ravel()) + "z"
            paint = f"fill: {colour}"
        outline = (f"M%d %d{shape}" * len(tenths)) % tuple(tenths.ravel().tolist())
        self.writer.element(
            "path", style=paint, d=outline, opacity=f"{rgbFace[3]:.2f}", transform="scale(.1)"
        )


def to_svg(figure: Figure, artists: Iterable[Artist]) -> str:
    """Draw some artists of a figure, or the figure itself, on a clear page of the figure's size."""
    page = io.StringIO()
    width, height = figure.bbox.size
    with rc_context({"svg.fonttype": "none"}):
        renderer = _Renderer(width, height, page, metadata=_NO_METADATA)
        for artist in artists:
            artist.draw(renderer)
        renderer.finalize()
    # A new style sheet makes a browser lay out the whole figure again, so live.css has this one.
    svg = re.sub(r"<style.*?</style>", "", page.getvalue(), count=1)
    return svg[svg.index("<svg") :].replace(INK, "currentColor").replace(PAPER, "var(--paper)")
