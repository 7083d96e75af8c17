"""Find fonts for names in Chinese, Japanese or Korean, which matplotlib's own font lacks."""

import logging
import re
from contextlib import suppress

from matplotlib import font_manager

EAST_ASIAN = re.compile(
    r"CJK|Source Han|Noto Sans [SJTK][CPR]\b|WenQuanYi|Droid Sans Fallback|AR PL|IPA\w*Gothic|Takao"
    r"|Nanum|YaHei|JhengHei|Yu Gothic|MS Gothic|Malgun|PingFang|Hiragino Sans|Arial Unicode"
)


def east_asian_fonts() -> list[str]:
    """Name the installed fonts that matplotlib can fall back on, the plainest first."""
    known = font_manager.fontManager
    if not any(EAST_ASIAN.search(font.name) for font in known.ttflist):
        # matplotlib lists the fonts once, and never notices one that is installed later.
        for path in set(font_manager.findSystemFonts()) - {font.fname for font in known.ttflist}:
            with suppress(OSError, RuntimeError):
                known.addfont(path)
    logging.getLogger(font_manager.__name__).addFilter(_is_worth_saying)
    names = {font.name for font in known.ttflist if EAST_ASIAN.search(font.name)}
    return sorted(names, key=lambda name: ("Serif" in name or "Mono" in name, name))


def _is_worth_saying(record: logging.LogRecord) -> bool:
    """Many of these fonts have no bold, and matplotlib would say so under any bold label."""
    message = record.getMessage()
    return not ("font weight" in message and EAST_ASIAN.search(message))
