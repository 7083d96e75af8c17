import base64
from io import BytesIO

import nbformat
from nbclient import NotebookClient
from PIL import Image


def test_a_notebooks_own_figures_are_styled_crisp_and_described():
    sources = [
        "import matplotlib.pyplot as plt\nfrom pcalib import plots\nplots.use_style()",
        "plt.plot([1, 2], lw=9)\nplt.xlabel('Length')\nplt.ylabel('Mass');",
        "plt.plot([1, 2])\nplt.gcf().set_label('A rising line');",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(s) for s in sources])
    NotebookClient(notebook).execute()
    [], [first], [second] = (cell.outputs for cell in notebook.cells)
    picture = Image.open(BytesIO(base64.b64decode(first.data["image/png"])))
    assert first.metadata["image/png"] == {
        "width": picture.width // 2,
        "alt": "Mass against Length",
    }
    assert second.metadata["image/png"]["alt"] == "A rising line"
    commonest = sorted(picture.convert("RGB").getcolors(), reverse=True)
    (_, paper), (_, line) = commonest[:2]
    assert min(paper) >= 254
    assert line == (0x2B, 0x83, 0xC6)
