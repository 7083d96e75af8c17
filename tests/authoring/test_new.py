"""`pca-course new`, on tables that are unlike each other."""

import re

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from new_exercises import DATASETS, cells_of, empty_course, run, statuses
from pcacourse.authoring import new
from pcacourse.authoring.auditing import faults
from pcacourse.authoring.building import stale_files
from pcacourse.authoring.new_table import prepare
from pcacourse.checking.keys import read_visible
from pcacourse.checking.loading import load_keys
from pcacourse.cli import main
from pcacourse.course import SYLLABUS, Course
from pcacourse.files import files_in, write_whole
from pcacourse.notebooks.matching import is_test, is_written
from pcalib import load

ODD_NAMES = ['a"b', "it's {{ 7 * 7 }}", "`<b>|$x$", "größe, cm", "%% text x\\", "2020 mass"]


def one_factor(n, p, seed=0):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(n, 1)) * rng.uniform(0.7, 2, p) + rng.normal(size=(n, p))
    return pd.DataFrame(values, columns=[f"x{j}" for j in range(p)])


def untidy():
    table = one_factor(90, 6).set_axis(ODD_NAMES, axis=1) * [1e-4, 1, -1, 1e6, 3, 5]
    table = table.assign(sample_id=range(500, 590), flat=1.5, twice=2 * table.iloc[:, 1])
    table.iloc[::11, 2] = np.nan
    return table.assign(site=["None", "=1+1", "b"] * 30)


def shares():
    amounts = np.exp(one_factor(70, 5) * [1, 1, -1, -1, 0.3] / 3)
    return amounts.div(amounts.sum(axis=1), axis=0)


MADE_UP = {
    "untidy": untidy,
    "shares": shares,
    "long": lambda: one_factor(5000, 5).round(2),
    "standardised": lambda: (load("protein") - load("protein").mean()) / load("protein").std(),
}
PUBLIC = ["wine", "penguins", "turtles", "eurojob", "hitters", "personality"]


@pytest.fixture
def course(tmp_path):
    return empty_course(tmp_path / "our cöurse")


def saved(table, folder):
    table.to_csv(folder / "table.csv", index=False)
    return folder / "table.csv"


def command(course, *arguments):
    arguments = [*map(str, arguments), "--course", str(course.root)]
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


@pytest.mark.parametrize("name", [*PUBLIC, *MADE_UP])
def test_the_worked_answers_are_right_and_each_mistake_is_named(name, course, tmp_path):
    path = saved(MADE_UP[name](), tmp_path) if name in MADE_UP else DATASETS / f"{name}.csv"
    files = new.source_files("own", "Own", prepare(path), course, assessed=False)
    for file_name, text in files.items():
        write_whole(course.solutions / "own" / file_name, text.encode())
    keys = load_keys(course.solutions / "own")
    # The functions are the same on every table, and the next test builds them.
    values = [key for key in keys.values() if not key.is_function]
    assert [(key.name, fault) for key in values for fault in faults(key)] == []
    assert sum(bool(key.mistakes) for key in values) >= len(values) - 1

    verdicts, found = run(course.solution("own"), keys)
    assert statuses(verdicts) == dict.fromkeys(keys, "right")
    prose = {cell.id: cell.source for cell in cells_of(course.solution("own"))}
    assert f"{found['first_two'][0]:.2f} and" in prose["first_two_explanation"]
    assert f"it takes {found['needed']}," in prose["how_many_explanation"]
    assert f"It follows `{found['leader']}`" in prose["reading_pc1"]
    assert f"`{found['worst']}`" in prose["conclusion"]
    assert f"{abs(found['newcomer_scores'][0]):.2f} in" in prose["newcomer_scores_explanation"]
    assert not re.search(r"\bnan\b", " ".join(prose.values()))


def test_it_builds_a_whole_exercise_and_says_what_it_left_out(course, tmp_path):
    title = 'Soils <b>"&"</b>'
    result = command(course, "new", "soils", "--table", saved(untidy(), tmp_path), "--title", title)
    for words in ["`sample_id`", "`flat`: no spread", "`twice`", "gaps: 9 of 90", "in `site`"]:
        assert words in result.output
    assert "will be analysed as a measurement" not in result.output
    assert Course(course.root).entries("exercise")[-1].title == title
    assert stale_files(course.root, ["soils"]) == []

    keys, cells = read_visible(course.exercises / "soils").keys, cells_of(course.released("soils"))
    points = {cell.id: cell.metadata.nbgrader.points for cell in cells if is_test(cell)}
    assert len(keys) >= 10
    assert sum(points[k] for k in keys if keys[k].is_function) >= 0.6 * sum(points.values())
    assert all(2 <= len(key.hints) <= 3 for key in keys.values())
    assert sum(map(is_written, cells)) == 2
    assert r"# Soils \<b\>" in cells[0].source
    assert set(statuses(run(course.released("soils"), keys)[0]).values()) == {"not_attempted"}

    # Another way to each answer.
    other = {
        "principal_axes_answer": "def principal_axes(table):\n"
        "    values, V = np.linalg.eigh(np.cov(table, rowvar=False))\n"
        "    return values[::-1], -V[:, ::-1]",
        "shares_shown_answer": "shares_shown = lambda V, values, k: 1 - V[:, k:] ** 2 @ values[k:]",
        "closest_pair_answer": "pair = (rows.corr() - np.eye(6)).abs().max().nlargest(2).index\n"
        "pair_r = round(rows[pair[0]].corr(rows[pair[1]]), 3)",
    }
    keys = load_keys(course.solutions / "soils")
    assert set(statuses(run(course.solution("soils"), keys, **other)[0]).values()) == {"right"}


def test_groups_coded_as_numbers_are_not_analysed_but_ratings_are():
    wines = prepare(DATASETS / "wine.csv")
    assert (wines.groups.name, wines.numbers.shape[1]) == ("cultivar", 13)
    assert "cultivar" in prepare(DATASETS / "wine.csv", keep=["cultivar"]).numbers
    assert prepare(DATASETS / "personality.csv").numbers.shape[1] >= 25


def two_equal_factors():
    return pd.concat([one_factor(400, 3), one_factor(400, 3)[::-1].reset_index(drop=True)], axis=1)


@pytest.mark.parametrize(
    ("table", "options", "words"),
    [
        (one_factor(9, 4), [], "too few complete rows: 9"),
        (one_factor(50, 2), [], "2 columns of measurements"),
        (one_factor(50, 41), [], "the limit is 40"),
        (pd.DataFrame({"a": list("xyz"), "b": list("uuv")}), [], "Error"),
        (pd.DataFrame({"a": ["<0.1", 2, 3] * 9, "b": range(27)}), [], "one of pcalib.read_table"),
        (pd.DataFrame(np.random.default_rng(1).normal(size=(80, 5))).add_prefix("x"), [], "no str"),
        (two_equal_factors().set_axis(list("abcdef"), axis=1), [], "nearly tie"),
        (one_factor(25, 4), ["--assessed"], "too few rows to give each student their own"),
        (one_factor(50, 4), ["--leave-out", "x9"], "has no column `x9`"),
    ],
)
def test_a_table_that_will_not_serve_is_told_why(table, options, words, course, tmp_path):
    before = files_in(course.root)
    result = command(course, "new", "own", "--table", saved(table, tmp_path), *options)
    assert result.exit_code == 1
    assert words in result.output
    assert files_in(course.root) == before


@pytest.mark.parametrize(
    ("name", "words"), [("wine", "is taken"), ("template", "is taken"), ("../up", "small letter")]
)
def test_a_name_must_be_free_and_plain(name, words, course):
    assert words in command(course, "new", name, "--table", DATASETS / "wine.csv").output


def test_a_failed_build_leaves_the_course_as_it_was(course):
    (course.solutions / "common.py").write_text("raise ValueError('spoilt')")
    before = files_in(course.root), (course.root / SYLLABUS).read_bytes()
    assert "spoilt" in command(course, "new", "own", "--table", DATASETS / "wine.csv").output
    assert (files_in(course.root), (course.root / SYLLABUS).read_bytes()) == before


def test_an_installed_course_is_not_written_to(course, monkeypatch):
    monkeypatch.setattr(new, "PACKAGE", course.root)
    result = command(course, "new", "own", "--table", DATASETS / "wine.csv")
    assert "Work in a copy of your own" in result.output
    assert not (course.solutions / "own").exists()
