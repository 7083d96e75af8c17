"""The map in CONTRIBUTING.md leads to real files, and leaves out no package."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
CODE = [ROOT / "pcalib", ROOT / "course/pcacourse"]
MAP = (ROOT / "CONTRIBUTING.md").read_text("utf-8").partition("## A map")[2].partition("\n## ")[0]
PLACES = re.findall(r"`([\w./]+(?:/|\.\w+))`", MAP)


def test_each_place_exists():
    assert len(PLACES) > 50
    assert [p for p in PLACES if not any((top / p).exists() for top in [ROOT, *CODE])] == []


def test_each_package_is_on_the_map():
    packages = [p.parent.relative_to(top) for top in CODE for p in top.glob("*/**/__init__.py")]
    assert [p for p in packages if not any(Path(place).is_relative_to(p) for place in PLACES)] == []
