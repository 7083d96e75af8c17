"""`check` and `hint` as a learner meets them, with slips written the way learners write them."""

import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from pcacourse import check, hint
from pcacourse.checking.cells import SOLUTIONS_VARIABLE, NotRight
from pcacourse.checking.collecting import collect
from pcacourse.checking.judging import judge
from pcacourse.checking.keys import read_visible
from pcacourse.grading.slips import mistaken_sources

ROOT = Path(__file__).parents[2]
KEYS = read_visible(ROOT / "exercises" / "wine").keys


@pytest.fixture(autouse=True)
def shown(tmp_path, monkeypatch):
    """Work in a folder that holds nothing of the solutions, and record what is displayed."""
    shutil.copy(ROOT / "exercises" / "wine" / "visible.json", tmp_path)
    monkeypatch.chdir(tmp_path)
    bundles = []
    monkeypatch.setattr("IPython.display.display", lambda bundle, **_: bundles.append(bundle))
    return bundles


@pytest.fixture(scope="module")
def solved():
    return runpy.run_path(ROOT / "tests" / "second_solutions" / "wine.py")


def cell(source):
    exec(source, {"check": check, "hint": hint})


def test_a_right_answer_is_shown_and_returns_nothing(shown):
    cell("outlier = 122\nassert check('outlier') is None")
    assert shown[0]["text/plain"] == "✓ Right: outlier"


def test_a_wrong_answer_raises_only_its_message_and_links_to_the_lesson(shown):
    with pytest.raises(NotRight) as raised:
        cell("pc1_share = 36.76\ncheck('pc1_share')")
    assert raised.value._render_traceback_() == [
        "✗ A common mistake: pc1_share",
        "That is a percentage. The question asks for a proportion, between 0 and 1.",
        "This is taught in lesson 04.",
    ]
    assert 'href="../../lessons/04_scree.ipynb"' in shown[0]["text/html"]


def test_hints_come_one_at_a_time(shown):
    for _ in range(4):
        hint("components")
    counts = [sum(text in b["text/plain"] for text in KEYS["components"].hints) for b in shown]
    assert counts == [1, 2, 3, 3]
    assert shown[1]["text/plain"].startswith("Hint 2 of 3")


@pytest.mark.parametrize("name", ["outlyer", 122, [1]])
def test_an_unknown_question_lists_the_real_ones(name):
    with pytest.raises(NotRight, match='in quotes: "outlier", "measurements"'):
        hint(name)


def test_a_missing_or_damaged_visible_file_is_explained():
    Path("visible.json").write_text("{")
    with pytest.raises(NotRight, match="fresh copy"):
        check("outlier")
    Path("visible.json").unlink()
    with pytest.raises(NotRight, match="same folder"):
        check("outlier")


def test_autograding_never_falls_back_on_the_visible_inputs(monkeypatch, tmp_path):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    monkeypatch.delenv(SOLUTIONS_VARIABLE, raising=False)
    with pytest.raises(NotRight, match="not set"):
        cell("outlier = 122\ncheck('outlier')")
    monkeypatch.setenv(SOLUTIONS_VARIABLE, str(tmp_path))
    with pytest.raises(NotRight, match="does not exist"):
        cell("outlier = 122\ncheck('outlier')")


def test_importing_the_checker_is_light():
    code = "import sys, pcacourse; print({'numpy', 'pandas', 'IPython'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


SVD = "def components(X):\n n = len(X)\n U, d, Vt = np.linalg.svd(X - X.mean())\n return "
EIG = "def components(X):\n w, V = np.linalg.eig(X.cov())\n o = np.argsort(w)[::-1]\n return "
EIGH = EIG.replace("eig(", "eigh(")
NEW = "def score_new(new, X, V): return "
SHARE = "v = np.linalg.eigvalsh(TABLE.corr()); pc1_share = v[-1] / v.sum()"


@pytest.mark.parametrize(
    ("question", "source", "mistake"),
    [
        ("outlier", "outlier = np.argmax(wine.flavanoids)", "position_for_label"),
        ("measurements", "def measurements(t, row): return t.drop(row)", "label_analysed"),
        ("measurements", "def measurements(t, row): return X", "ignores_input"),
        ("components", SVD.replace(" - X.mean()", "") + "d**2 / (n - 1), Vt.T", "no_centring"),
        ("components", SVD + "d, Vt.T", "singular_values_for_variances"),
        ("components", SVD + "d / (n - 1), Vt.T", "singular_values_for_variances"),
        ("components", SVD + "d**2, Vt.T", "squares_for_variances"),
        ("components", SVD + "d**2 / n, Vt.T", "mixed_divisors"),
        ("components", SVD + "d**2 / (n - 1), Vt", "vt_for_v"),
        ("components", SVD + "d**2 / (n - 1), abs(Vt.T)", "mixed_signs"),
        ("components", SVD + "d**2 / (d**2).sum(), Vt.T", "shares_for_variances"),
        ("components", SVD + "Vt.T, d**2 / (n - 1)", "parts_swapped"),
        ("components", EIG + "w, V", "eig_unsorted"),
        ("components", EIG + "w[o], V", "eig_unsorted"),
        ("components", EIG + "w[o], V[o]", "rows_sorted"),
        ("components", EIGH + "w, V", "eigh_ascending"),
        ("components", EIGH + "w[::-1], V[::-1]", "rows_sorted"),
        ("components", EIGH + "w[::-1], np.flip(V)", "rows_sorted"),
        ("components", EIGH.replace("cov", "corr") + "w[o], V[:, o]", "needless_scaling"),
        ("standardise", "standardise = lambda X: (X - X.mean()) / X.var()", "divided_by_variance"),
        ("standardise", "standardise = lambda X: (X - X.mean()) / X.values.std()", "wrong_axis"),
        ("standardise", "standardise = lambda X: X - X.mean() / X.std()", "missing_brackets"),
        ("pc1_share", SHARE.replace("TABLE", "wine.drop(122)"), "label_analysed"),
        ("pc1_share", SHARE.replace("TABLE", "wine.iloc[:, 1:]"), "outlier_kept"),
        ("pc1_share", SHARE.replace("TABLE", "wine.astype(float)"), "label_analysed"),
        (
            "enough_for",
            "enough_for = lambda v, t: np.argmax(v.cumsum() >= t * v.sum())",
            "off_by_one",
        ),
        ("correlations", "correlations = lambda V, v: V", "loadings_for_correlations"),
        ("score_new", NEW + "((new - X.mean()) / X.std()).values @ V", "column_order"),
        ("score_new", NEW + "standardise(new[X.columns]).values @ V", "new_rows_own_centre"),
        (
            "score_new",
            NEW + "standardise(pd.concat([X, new]))[-3:].values @ V",
            "new_rows_refitted",
        ),
    ],
)
def test_a_learners_own_slip_is_named(solved, question, source, mistake):
    namespace = dict(solved)
    exec(source, namespace)
    key = KEYS[question]
    assert judge(key, collect(key.request(), namespace)).mistake == mistake


def test_made_up_slips_are_wrong_and_mostly_named(solved):
    notebook = nbformat.read(ROOT / "solutions" / "wine" / "wine.ipynb", as_version=4)
    sources = {cell.id: cell.source for cell in notebook.cells}
    statuses = []
    for name in ("outlier", "components", "matrix", "standardise", "enough_for", "unscaled"):
        for source in mistaken_sources(KEYS[name], sources[f"{name}_answer"]):
            namespace = solved | {"outlier": 122}
            exec(sources["components_answer"] + "\n" + source, namespace)
            statuses.append(judge(KEYS[name], collect(KEYS[name].request(), namespace)).status)
    assert "right" not in statuses
    assert statuses.count("mistake") >= max(10, 0.8 * len(statuses))
