import re
import warnings
from io import BytesIO

import matplotlib.pyplot as plt
from matplotlib import font_manager
from matplotlib.figure import Figure

from pcalib import plots
from pcalib.plots import fonts


def test_a_font_installed_after_matplotlib_listed_them_draws_what_its_own_cannot(
    monkeypatch, caplog
):
    # STIX stands in for an East Asian font: matplotlib ships it, and it has the letter の.
    late = font_manager.findfont("STIXGeneral")
    manager = font_manager.fontManager
    others = [font for font in manager.ttflist if font.name != "STIXGeneral"]
    monkeypatch.setattr(manager, "ttflist", others)
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: [str(late)])
    monkeypatch.setattr(fonts, "EAST_ASIAN", re.compile("STIXGeneral"))
    with plt.rc_context(), warnings.catch_warnings(action="error"):
        plots.use_style()
        figure = Figure()
        figure.text(0, 0, "の", weight="bold")
        figure.savefig(BytesIO())
    assert not caplog.records
