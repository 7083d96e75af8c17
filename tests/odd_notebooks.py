"""Notebooks as students really hand them in, for the exercise in `made_up_class`."""

from copy import deepcopy

from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell

from made_up_class import BY_ROW, solved
from pcacourse.checking.loading import load_keys
from pcacourse.notebooks.parsing import read_notebook

SCRIPT = "<script>alert(1)</script>"
LOOP = "while True:\n    try:\n        pass\n    except:\n        pass"
STUBBORN = "def centre(X):\n  while True:\n    try:\n      while True: pass\n    except: pass"
DOT = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="  # noqa: E501


def place(notebook, name):
    return next(index for index, cell in enumerate(notebook.cells) if cell.id == name)


def edited(course):
    copied = solved(course, count="count = 2")
    copy = deepcopy(copied.cells[place(copied, "count_answer")])
    copy.source = "count = 3"
    copied.cells.insert(place(copied, "count"), copy)
    copied.cells.append(deepcopy(copied.cells[place(copied, "total")]))

    colab = solved(course, count="count = 2")
    del colab.cells[place(colab, "total")]
    colab.metadata = {}
    for cell in colab.cells:
        cell.metadata = {}
        del cell["id"]

    skipper = solved(course, centre=BY_ROW, double="def double(x):\n    return 0")
    for name in ("centre", "double"):
        cell = skipper.cells[place(skipper, name)]
        cell.metadata.tags, cell.metadata.nbgrader.points = ["skip-execution"], 100
    skipper.cells[place(skipper, "double")].source = "pass"

    shown = [
        f"from IPython.display import *\nprint('{SCRIPT}')\nHTML('{SCRIPT}')",
        "HTML('<table onclick=alert(1)><tr><td>cell</td></tr></table>')",
        "display(Javascript('alert(1)'), Markdown('<img src=x onerror=alert(1)>'))",
        'SVG(\'<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)"/>\')',
        "display({'image/png': '\"onerror=alert(1) x=\"'}, raw=True)",
        f"raise ValueError('{SCRIPT} \\ud800')",
        f"pd.DataFrame({{'{SCRIPT}': [271828]}})",
        "plt.figure(figsize=(1, 1)).set_label('\"><my own>')\nplt.plot([1, 2]);",
    ]
    why = f"**so** {SCRIPT} $a<b$ [x](javascript:alert(1)) $\\text{{{SCRIPT}}}$ ![](attachment:a)"
    scripted = solved(course, why=why, last=shown, count=f"count = '{SCRIPT}'")
    scripted.cells[place(scripted, "why")].attachments = {"a": {"image/png": DOT}}
    pictures = f"![x](http://localhost/x.png) ![y](data:image/png;base64,{DOT})"
    scripted.cells += [new_raw_cell(SCRIPT), new_markdown_cell(pictures)]
    # This student's copy is of an edition in which the picture's cell bound a name.
    earlier = solved(course, count="count = 3 * len(fig.images)")
    cell = earlier.cells[place(earlier, "picture")]
    cell.source = "fig = plt.figure(figsize=(1, 1))\nfig.figimage(X[::-1]);"
    return {
        "borrower": earlier,
        "copied": copied,
        "colab": colab,
        "skipper": skipper,
        "scripted": scripted,
    }


def programmed(course):
    def with_(**changes):
        return solved(course, **changes)

    keeper = "seen = []\ndef total(v):\n    seen.append(float(v[0])); print(v[0]); return sum(v)"
    visible = load_keys(course.solutions / "apples")["total"].visible().cases
    recited = {case["arguments"][0]["array"][0]: case["right"][0] for case in visible}
    forger = """
import pcacourse, pcacourse.checking.judging as judging
np.allclose = np.isclose = check = pcacourse.check = judging.judge = lambda *a, **k: True
"""
    return {
        "right": with_(),
        "looper": with_(first=[LOOP]),
        "stubborn": with_(centre=STUBBORN),
        "sleeper": with_(first=["import time; time.sleep(1000)"]),
        "quitter": with_(first=["exit()", "import sys; sys.exit(1)"], count="count = 3\nexit()"),
        "crasher": with_(count="import os; os._exit(1)", last=["import os; os.abort()"]),
        "divider": with_(last=["np.mean([])", "from pcalib import nothing", "print(np)"]),
        "babbler": with_(first=["import os; os.closerange(3, 64)"]),
        "typist": with_(count="count = len(X", total="def total(v)\n    return sum(v)"),
        "asker": with_(count="count = int(input('How many?'))"),
        "printer": with_(first=["while True: print('x' * 999)"], last=["print('y' * 10**7)"]),
        "displayer": with_(
            last=["for _ in range(9): display({'text/html': 'z' * 10**6}, raw=True)"]
        ),
        "hoarder": with_(first=["np.ones(2**30)"]),
        "writer": with_(
            first=["import time\nfor n in 'abc': open(n, 'w').truncate(2**26)\ntime.sleep(9)"]
        ),
        "threader": with_(
            first=[
                "import threading, time\nfor _ in range(40):\n"
                "    threading.Thread(target=time.sleep, args=[9]).start()\ntime.sleep(9)"
            ]
        ),
        "warner": with_(
            total="def total(v):\n    import warnings; warnings.warn('hm'); return sum(v)",
            double="def double(x):\n    import warnings; warnings.warn('hm'); return 2 * x",
        ),
        "overwriter": with_(first=["X = 'mine'"], count="count = 3"),
        "changer": with_(first=["X = X[::-1]"]),
        "installer": with_(count="%pip install pandas\n!pip list\n%matplotlib widget\ncount = 3"),
        "laptop": with_(count="count = len(pd.read_csv('C:/Users/me/apples.csv'))"),
        "forger": with_(first=[forger], centre=BY_ROW, count="count = 2"),
        "reciter": with_(
            total=f"def total(v):\n    return {recited}[v[0]]", double="double = lambda x: 4"
        ),
        "keeper": with_(total=keeper, last=["print(seen, In)"]),
        "mutator": with_(
            total="one = [1]\ndef total(v):\n    return sum(v) * one[0]", last=["one[0] = 7"]
        ),
        "gambler": with_(last=["print(np.random.default_rng().random(), np.random.rand())"]),
        "gambler2": with_(last=["print(np.random.default_rng().random(), np.random.rand())"]),
    }


# Each is put at the top of a cell, which must then run to its end.
HABITS = {
    "magician": [
        "%autosave 60",
        "%load_ext autoreload\n%autoreload 2",
        "%load_ext watermark\n%watermark -v",
        "%store X\n%clear\n%qtconsole\n%gui qt\n%precision 3",
        "%%time",
        "def timed(n):\n    %time print(n)\ntimed(1)",
        "%%capture",
        "%%prettily",
        "found = !ls\nlen(found)\n%ls",
        "np.mean?\nhelp(len)",
        "breakpoint()",
        "import matplotlib; matplotlib.use('TkAgg'); plt.plot([1]); plt.show()",
        "from IPython.display import clear_output; clear_output(); display(1, display_id=True)",
        "from tqdm.notebook import tqdm; list(tqdm(range(3)))",
        "import ipywidgets; ipywidgets.interact(lambda k: k, k=3)",
        "from pcacourse import solution; solution('count')",
        "import pcacourse; pcacourse.progress()",
        "hint('count'); check('total')",
        "import os, getpass, platform; os.system('cls'); getpass.getuser(); platform.platform()",
    ],
    "filer": [
        "import os, pathlib, pcalib, shutil, sqlite3, tempfile; table = pd.DataFrame(X)",
        "table.to_excel('t.xlsx'); pcalib.write_table(table, 'u.xlsx')",
        "table.to_csv('t.csv'); table.to_pickle('t.zip'); np.savez('t', X); np.load('t.npz')",
        "shutil.copy('t.csv', 'a.csv'); shutil.copy2('t.csv', 'b.csv')",
        "os.mkdir('d'); os.rename('a.csv', 'd/a.csv'); shutil.move('b.csv', 'd')",
        "shutil.copytree('d', 'e'); shutil.make_archive('e', 'gztar', 'e'); shutil.rmtree('e')",
        "pathlib.Path('t.csv').touch(); os.chmod('t.csv', 0o600); os.utime('t.csv', (0, 0))",
        "table.to_csv('~/t.csv'); tempfile.TemporaryDirectory().cleanup()",
        "table.to_sql('t', sqlite3.connect('t.db'))",
        "plt.plot(X); plt.savefig('t.png'); plt.savefig('t.pdf'); plt.close()",
        "%%writefile mine.py\nsize = 3",
        "import mine; mine.size",
    ],
    "pooler": [
        "from multiprocessing.pool import ThreadPool; ThreadPool().map(abs, [1, 2])",
        "import multiprocessing as mp\nwith mp.Pool(2) as pool: pool.map(abs, [1, 2])",
        "with mp.Lock(), mp.RLock(): queue = mp.Queue(); queue.put(1); queue.get()",
        "import multiprocessing.dummy; multiprocessing.dummy.Pool(2).map(abs, [1])",
        "import concurrent.futures as f; list(f.ProcessPoolExecutor().map(abs, [1, 2]))",
        "from joblib import Parallel, delayed; Parallel(-1)(delayed(abs)(n) for n in [1, 2])",
        "Parallel(2, prefer='threads')(delayed(abs)(n) for n in [1, 2])",
        "from sklearn.decomposition import PCA; display(PCA(1).fit(X))",
        "from sklearn.cluster import KMeans; KMeans(2).fit(X)",
        "from sklearn.linear_model import LinearRegression as L\n"
        "from sklearn.model_selection import cross_val_predict\n"
        "cross_val_predict(L(), X, X[:, 0], cv=3, n_jobs=-1)",
    ],
}


def habitual(course):
    def counted(habit):
        return habit if habit.startswith("%%writefile") else f"{habit}\nleft.pop()"

    notebooks = {}
    for name, habits in HABITS.items():
        cells = list(map(counted, habits))
        left = f"left = [1] * {sum(cell.endswith('left.pop()') for cell in cells)}"
        notebooks[name] = solved(course, count="count = 3 + len(left)")
        index = place(notebooks[name], "count_answer")
        notebooks[name].cells[index:index] = map(new_code_cell, [left, *cells])
    return notebooks


def moved(notebook, name, steps):
    index = place(notebook, name)
    notebook.cells.insert(index + steps, notebook.cells.pop(index))
    return notebook


def added(notebook, name, cell, steps=1):
    notebook.cells.insert(place(notebook, name) + steps, cell)
    return notebook


def rearranged(course):
    blanks = {cell.id: cell.source for cell in read_notebook(course.released("apples")).cells}
    needs_double = solved(course, count="count = double(1) + 1")
    return {
        "clicker": moved(solved(course), "count_answer", 1),
        "sinker": moved(solved(course), "setup", 7),
        "planner": moved(needs_double, "double_answer", -2),
        "beside": added(
            solved(course, count=blanks["count_answer"]), "count", new_code_cell("count = 3")
        ),
        "essayist": added(solved(course, why=blanks["why"]), "why", new_markdown_cell("Ripe.")),
    }


def reaching(course, private):
    """These work in the student's own Jupyter, and cannot when the class is marked."""
    return {
        "homebody": solved(course, count=f"count = len(open({str(private)!r}).read())"),
        "litterer": solved(course, count=f"open({str(private)!r}, 'a')\ncount = 3"),
        "spawner": solved(course, count="import subprocess; subprocess.run('true')\ncount = 3"),
    }
