"""`pca-course quiz`, judged by the file that it writes and nothing else."""

import re
import shutil
from collections import defaultdict
from html import unescape
from itertools import combinations
from xml.etree import ElementTree

import nbformat
import numpy as np
import pytest
from click.testing import CliRunner
from nbformat.v4 import new_code_cell, new_notebook
from scipy.spatial.distance import mahalanobis

from pcacourse.cli import main
from pcacourse.course import SYLLABUS, Course
from pcalib.widgets import quick_question
from tools.lesson_parts import is_quick_question, self_test_items
from tools.refresh import ROOT, read

LESSONS = Course(ROOT).entries("lesson")


def quiz(file, *options, course=ROOT):
    return CliRunner().invoke(main, ["quiz", *map(str, [file, "--course", course, *options])])


def categories(file):
    found = defaultdict(list)
    for question in ElementTree.parse(file).getroot():
        if question.get("type") == "category":
            name = question.findtext("category/text").removeprefix("$course$/top/PCA/")
        else:
            found[name].append(question)
    return found


@pytest.fixture(scope="module")
def bank(tmp_path_factory):
    file = tmp_path_factory.mktemp("bank") / "bank.xml"
    assert quiz(file, "--versions", 50).exit_code == 0
    return categories(file)


def words(html):
    return unescape(re.sub("<.*?>", "", html))


def bare(text):
    return re.sub(r"[*`]|\]\(\w+\.ipynb\)|[][]", "", text)


def given(question):
    """The numbers in a question's sentences, and the rows of its table."""
    html = question.findtext("questiontext/text").replace("−", "-")
    rows = [re.findall(r"<td.*?>(.*?)</td>", row)[1:] for row in html.split("<tr>")[2:]]
    prose = words(re.sub(r"(?s)<table.*</table>", "", html))
    said = [float(n) for n in re.findall(r"(?<![\w.])-?\d+(?:\.\d+)?", prose)]
    return said, np.array(rows, dtype=float)


def marked(question, typed):
    """As Moodle does it: by the first answer that matches."""
    for answer in question.iter("answer"):
        text = answer.findtext("text")
        if text == "*" or abs(typed - float(text)) <= float(answer.findtext("tolerance")):
            return answer.get("fraction"), words(answer.findtext("feedback/text"))
    raise AssertionError("No answer catches the rest.")


def first_component(matrix):
    return np.linalg.eigh(matrix).eigenvectors[:, -1]


def shares(sds):
    return 100 * np.cumsum(sds**2) / np.sum(sds**2)


WORKED = {
    "A covariance": lambda n, t: np.cov(t)[0, 1],
    "A score": lambda n, t: (t[2] - t[0]) @ t[1],
    "A variance from the SVD": lambda n, t: t[0, 1] ** 2 / (n[0] - 1),
    "A loading from a covariance matrix": lambda n, t: first_component(t)[0],
    "A standardised score": lambda n, t: (t[3] - t[0]) / t[1] @ t[2],
    "A score from a correlation": lambda n, t: t[0] @ first_component([[1, n[0]], [n[0], 1]]),
    "A share of the variance": lambda n, t: shares(t[0])[1],
    "Kaiser's rule": lambda n, t: np.sum(t > t.mean()),
    "Enough of the variance": lambda n, t: np.searchsorted(shares(t[0]), n[0]) + 1,
    "A correlation with the scores": lambda n, t: t[0, 0] * n[0] ** 0.5,
    "Aligning a resample": lambda n, t: min(t[1], -t[1], key=lambda v: sum((v - t[0]) ** 2))[0],
    "Rebuilding a row": lambda n, t: (t[0] + n[0] * t[1])[1],
    "A score distance": lambda n, t: mahalanobis(t[1], [0, 0], np.diag(1 / t[0])),
    "A weighted centre": lambda n, t: np.average(t[0], weights=t[1]),
    "A uniqueness": lambda n, t: 1 - np.sum(t**2),
    "The Hellinger transformation": lambda n, t: np.sqrt(t / t.sum(axis=1, keepdims=True))[0, 0],
}
EITHER_SIGN = ["A loading from a covariance matrix", "A score from a correlation"]
SLIPS = [
    ("A covariance", lambda n, t: np.cov(t, ddof=0)[0, 1], "divided by n"),
    ("A score", lambda n, t: t[2] @ t[1], "did not centre"),
    ("A standardised score", lambda n, t: (t[3] - t[0]) @ t[2], "did not scale"),
    ("A loading from a covariance matrix", lambda n, t: np.linalg.eigh(t)[1][0, 0], "PC2"),
    ("A share of the variance", lambda n, t: shares(t[0] ** 0.5)[1], "standard deviations"),
    ("Kaiser's rule", lambda n, t: np.sum(t > 1), "above 1"),
    ("A score distance", lambda n, t: np.linalg.norm(t[1]), "plain distance"),
]


def versions(bank, title):
    (found,) = [questions for name, questions in bank.items() if name.endswith(f"/{title}")]
    return found


def test_every_numerical_question_is_worked_here(bank):
    assert {name.partition("/")[2] for name in bank if "/" in name} == set(WORKED)


@pytest.mark.parametrize("title", WORKED)
def test_the_answer_worked_from_the_text_is_marked_right(bank, title):
    questions = versions(bank, title)
    assert len({q.findtext("questiontext/text") for q in questions}) == 50
    for question in questions:
        value = WORKED[title](*given(question))
        places = 1 if "one decimal place" in question.findtext("questiontext/text") else 2
        assert marked(question, round(value, places))[0] == "100"
        assert marked(question, value + 3 * 10**-places)[0] == "0"
        if abs(value) > 0.01:
            assert (marked(question, -value)[0] == "100") == (title in EITHER_SIGN)


@pytest.mark.parametrize(("title", "slip", "named"), SLIPS, ids=[slip[0] for slip in SLIPS])
def test_a_mistake_is_named(bank, title, slip, named):
    for question in versions(bank, title):
        fraction, feedback = marked(question, round(slip(*given(question)), 2))
        assert fraction == "0"
        assert named in feedback


@pytest.mark.parametrize("title", WORKED)
def test_no_number_matches_two_answers(bank, title):
    for question in versions(bank, title):
        *answers, last = question.iter("answer")
        assert last.findtext("text") == "*"
        ranges = [(float(a.findtext("text")), float(a.findtext("tolerance"))) for a in answers]
        assert len(ranges) >= 3
        assert all(abs(a - b) > s + t for (a, s), (b, t) in combinations(ranges, 2))


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)
def test_a_lessons_questions_are_all_there_word_for_word(bank, lesson):
    cells = read(ROOT / lesson.path).cells
    quick = list(filter(is_quick_question, cells))
    exported = bank[lesson.label]
    assert len(exported) == len(quick) + sum(map(self_test_items, cells))
    for cell, question in zip(quick, exported, strict=False):
        asked = eval(cell.source, {"quick_question": quick_question})
        text = f"{cell.metadata.get('context', '')}\n{asked.question}".strip()
        assert bare(words(question.findtext("questiontext/text"))) == bare(text)
        options = zip("ABCDE", asked.options.items(), strict=False)
        for (letter, (option, why)), answer in zip(options, question.iter("answer"), strict=True):
            assert bare(words(answer.findtext("text"))) == bare(option)
            assert bare(words(answer.findtext("feedback/text"))).endswith(bare(why))
            assert answer.get("fraction") == ("100" if letter == asked.right else "0")


def test_the_concept_test_has_the_key_that_the_notebook_shows(bank):
    page = read(ROOT / "lessons/concept_test.ipynb").cells[1].outputs[0].data["text/html"]
    fractions = [[a.get("fraction") for a in q.iter("answer")] for q in bank["The concept test"]]
    assert ["ABCDE"[f.index("100")] for f in fractions] == re.findall(r'data-right="(\w)"', page)


def test_ids_are_unique_and_nothing_points_into_a_notebook(bank):
    questions = [question for listed in bank.values() for question in listed]
    ids = [question.findtext("idnumber") for question in questions]
    assert len(set(ids)) == len(ids)
    assert max(map(len, ids)) <= 100
    text = " ".join(text for question in questions for text in question.itertext())
    assert not re.findall(r"\.ipynb|(?:figure|plot|table|slopes) above|just seen|Today we", text)


def test_the_seed_decides_the_file(tmp_path):
    file = tmp_path / "new" / "bank.xml"
    said = quiz(file).output
    first, count = file.read_bytes(), sum(map(len, categories(file).values()))
    assert count >= 200
    assert f"Wrote {count} questions" in said
    assert quiz(file).exit_code == 0
    assert file.read_bytes() == first
    scores = [given(q)[1].tolist() for q in versions(categories(file), "A score")]
    quiz(file, "--seed", 1)
    assert [given(q)[1].tolist() for q in versions(categories(file), "A score")] != scores


def test_another_file_is_not_overwritten(tmp_path):
    file = shutil.copy(ROOT / SYLLABUS, tmp_path)
    assert "name a new file" in quiz(file).output
    assert (tmp_path / SYLLABUS.name).read_bytes() == (ROOT / SYLLABUS).read_bytes()


def one_lesson(folder, source):
    for name in ("course", "lessons"):
        (folder / name).mkdir()
    (folder / SYLLABUS).write_text(
        'notebook = [{kind="lesson", name="own", title="In/out", minutes=5, prerequisites=[]}]'
    )
    nbformat.write(new_notebook(cells=[new_code_cell(source)]), folder / "lessons/own.ipynb")
    return quiz(folder / "bank.xml", course=folder)


def test_slashes_maths_and_markup_survive(tmp_path):
    one_lesson(tmp_path, 'quick_question("Is $a_1$ <b> & ]]>?", {"Y": "y", "N": "n"}, right="A")')
    (question,) = categories(tmp_path / "bank.xml")["In//out"]
    assert words(question.findtext("questiontext/text")) == r"Is \(a_1\) <b> & ]]>?"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ('quick_question(asked, {"Y": "y"}, right="A")', "write out asked in full"),
        ('quick_question("Q", {"Y": "y"}, right="B")', "not one of the options"),
        ('quick_question("Q", ', "cell 1 of"),
        ("x = 1", "no questions"),
    ],
)
def test_a_question_is_never_left_out_in_silence(tmp_path, source, cause):
    result = one_lesson(tmp_path, source)
    assert result.exit_code == 1
    assert cause in result.output
    assert not (tmp_path / "bank.xml").exists()
