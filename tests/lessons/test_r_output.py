"""The R output that the scree lesson quotes is what R prints."""

import re
import subprocess

from pcalib import load
from tools.programs import find_rscript
from tools.refresh import ROOT, read


def unsigned_words(text):
    """A component's sign depends on the machine, and the spacing depends on the signs."""
    return text.replace("-", " ").split()


def test_the_quoted_output_is_what_r_prints(tmp_path):
    prose = "\n".join(cell.source for cell in read(ROOT / "lessons/04_scree.ipynb").cells)
    code, quoted = zip(*re.findall(r"```r\n([^`]*)```\s*```text\n([^`]*)```", prose), strict=True)
    load("food_groups").to_csv(tmp_path / "food_groups.csv")
    (tmp_path / "quoted.R").write_text("".join(code), encoding="utf-8")
    done = subprocess.run(
        [find_rscript(), "quoted.R"], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert unsigned_words(done.stdout) == unsigned_words("".join(quoted))
