import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from pcalib import bootstrap, fit, load
from pcalib.reporting import draft_report, save_results
from tools import simulated


def report_on(table, k, groups=None):
    pca = fit(table, scale=True)
    resampled = bootstrap(pca, 200, seed=0, groups=groups)
    return draft_report("a file", ["Did a thing."], pca, "kaiser", k, resampled, groups)


def test_the_report_gives_the_choices_and_the_kept_components():
    report = report_on(load("penguins").dropna(subset="body_mass_g"), 1, "year")
    assert "342 rows and 4 variables. Did a thing." in report
    assert "whole groups of 'year'" in report
    assert "PC1 holds 68.8%" in report
    assert "4 of its 4 loadings, led by 'flipper_length_mm' +0.58" in report
    assert "PC2" not in report
    assert "not steady" not in report


def test_the_report_does_not_dress_up_noise():
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 40)))
    assert "PC1" not in report_on(noise, 0)
    assert "not steady enough" in report_on(noise, 1)


def test_components_that_tie_are_described_by_their_plane():
    table = simulated.factors(np.random.default_rng(0), 300, 8, count=2, between=0)
    report = report_on(table, 2)
    assert "PC1 and PC2 tie" in report
    assert "the plane that they span" in report
    assert "loadings" not in report
    assert "PC2 was not kept" in report_on(table, 1)
    assert " tie" not in report_on(load("wine"), 3)


def test_saving_overwrites_nothing_and_keeps_labels_as_text(tmp_path):
    (tmp_path / "results").mkdir()
    (tmp_path / "results" / "scores.csv").write_text("mine")
    (tmp_path / "results_2").write_text("mine too")
    tables = {"scores.csv": pd.DataFrame({"PC1": [1.5]}, ["=1+1"])}

    folder = save_results(tmp_path / "results", "Größe", tables, {"plot.png": Figure((1, 1))})

    assert folder == tmp_path / "results_3"
    assert (tmp_path / "results" / "scores.csv").read_text() == "mine"
    assert (folder / "report.txt").read_text(encoding="utf-8") == "Größe\n"
    assert "'=1+1,1.5" in (folder / "scores.csv").read_text(encoding="utf-8")
    assert (folder / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_saved_numbers_have_sensible_digits_in_any_unit(tmp_path):
    table = pd.DataFrame({"PC1": [2 / 3, -2e-9 / 3], "centre": [1e6 + 1 / 3, 0.1 + 0.2]})
    folder = save_results(tmp_path / "results", "", {"a.csv": table.assign(id=1234567)}, {})
    assert (folder / "a.csv").read_text("utf-8-sig").split()[1:] == [
        "0,0.66667,1000000.333,1234567",
        "1,-6.6667e-10,0.3,1234567",
    ]


def test_saving_in_a_missing_place_says_so(tmp_path):
    with pytest.raises(ValueError, match="Choose another place"):
        save_results(tmp_path / "absent" / "results", "", {}, {})
