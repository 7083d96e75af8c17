"""The checklist in a real kernel, on other tables, and run on past its errors."""

import re

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient

from pcalib import load
from tools.refresh import ROOT

LESSON = nbformat.read(ROOT / "lessons" / "13_your_own_data.ipynb", as_version=4)
CODE = {cell.id: cell.source for cell in LESSON.cells if cell.cell_type == "code"}
UP_TO_THE_RULE = [
    "read-code",
    "describe",
    "choose-code",
    "transform-code",
    "scale-code",
    "keep-code",
]


class Reader:
    def __init__(self, client, folder):
        self.client, self.folder = client, folder

    def run(self, cells=CODE, **decisions):
        """Run cells with other values for their capitals, and give what each says."""
        said = {}
        for name in cells:
            source = CODE.get(name, name)
            for capitals, value in decisions.items():
                source = re.sub(rf"(?m)^{capitals} = .*", f"{capitals} = {value}", source)
            self.client.nb.cells[:] = [nbformat.v4.new_code_cell(source)]
            outputs = self.client.execute_cell(self.client.nb.cells[0], 0).outputs
            said[name] = "".join(
                f"{o.ename}: {o.evalue}" if "ename" in o else o.get("text") or o.data["text/plain"]
                for o in outputs
            )
        return said

    def saved(self):
        return sorted(self.folder.glob("pca_results*"))


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reader")
    load("wine").head(60).to_csv(folder / "first.csv", index=False)
    with pd.ExcelWriter(folder / "second.xlsx") as book:
        for year, rows in {"2023": slice(20), "2024": slice(20, 48)}.items():
            load("turtles").iloc[rows].to_excel(book, sheet_name=year, index=False)
    client = NotebookClient(
        nbformat.v4.new_notebook(),
        resources={"metadata": {"path": folder}},
        allow_errors=True,
        store_widget_state=False,
    )
    with client.setup_kernel():
        reader = Reader(client, folder)
        reader.run(["setup", "upload"])
        yield reader


def test_a_file_that_cannot_be_read_leaves_nothing_to_save(reader):
    reader.run(PATH="'first.csv'", EXPORT=True, RESAMPLES=50)
    (first,) = reader.saved()
    assert (first / "biplot.png").exists()

    said = reader.run(PATH="'second.xlsx'", EXPORT=True)
    assert reader.saved() == [first]
    assert said["report"].startswith("NameError") and said["export-code"].startswith("NameError")

    advice = re.search(r"sheet='\w+'", said["read-code"])[0]
    options = re.search(r"(?m)^OPTIONS = (\S+)", CODE["read-code"])[1]
    pasted = options[:-1] + advice + options[-1]
    reader.run(PATH="'second.xlsx'", OPTIONS=pasted, EXPORT=True, RESAMPLES=50)
    assert "From second.xlsx, we analysed 20 rows" in (reader.saved()[1] / "report.txt").read_text(
        "utf-8"
    )


@pytest.mark.parametrize(
    ("cell", "decisions", "left"),
    [
        ("read-code", {"OPTIONS": "{sheet='2024'}"}, []),
        ("read-code", {"PATH": "'first.csv'"}, ["table"]),
        ("transform-code", {"LOG": "['no such']"}, ["table", "chosen"]),
        ("transform-code", {"WITHIN": "'no such'"}, ["table", "chosen"]),
        ("keep-code", {"RULE": "'no such'"}, ["table", "chosen", "ready", "pca"]),
        ("print(1 / 0)", {}, ["table", "chosen", "ready", "pca", "k"]),
    ],
)
def test_a_step_takes_with_it_only_what_was_made_from_it(reader, cell, decisions, left):
    reader.run([*UP_TO_THE_RULE, "my_copy = pca"])
    reader.run([cell], **decisions)
    probe = "[name for name in 'my_copy table chosen ready pca k'.split() if name in globals()]"
    assert reader.run([probe])[probe] == repr(["my_copy", *left])


@pytest.mark.parametrize(
    ("decisions", "record", "rule"),
    [
        ({}, "", "sequential"),
        ({"TRANSPOSE": True, "RULE": "'kaiser'"}, "Transposed the table", "parallel"),
        ({"HELLINGER": True}, "Hellinger transform", "broken_stick"),
        ({"LOG_RATIOS": True}, "centred log-ratios", "broken_stick"),
        ({"WITHIN": "'pair'"}, "100 groups of 'pair'", "broken_stick"),
    ],
)
def test_each_step_is_recorded_and_makes_no_component_of_noise(reader, decisions, record, rule):
    noise = pd.DataFrame(np.random.default_rng(1).poisson(30, (200, 6))).add_prefix("x")
    noise.assign(pair=[f"p{i // 2}" for i in noise.index]).to_csv(reader.folder / "noise.csv")
    said = reader.run(UP_TO_THE_RULE, PATH="'noise.csv'", **decisions)
    assert record in said["transform-code"]
    assert f"The rule {rule!r} keeps 0" in said["keep-code"]
