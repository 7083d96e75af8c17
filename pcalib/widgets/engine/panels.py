"""What every kind of question shares: its frame, its keys and its Markdown."""

from string import ascii_uppercase

import mistune

from pcalib.plots.style import GREY

_markdown = mistune.create_markdown(escape=True)

# JupyterLab shows collapsed code as a grey bar, which invites a click on the answer.
HIDE_CODE = (
    "<style>.jp-Cell:has(.pcalib-question,.pcalib-prediction)"
    " .jp-Cell-inputWrapper:has(.jp-InputPlaceholder){display:none}</style>"
)
# The keys that work an option stop here. Shift+Enter and the rest still reach JupyterLab.
OWN_KEYS = (
    "if (!(event.shiftKey || event.ctrlKey || event.metaKey) && (/^(Enter| )$/.test(event.key)"
    " || event.target.type == 'radio' && /^Arrow/.test(event.key))) event.stopPropagation()"
)
OPTION_STYLE = f"border:1px solid {GREY}66;border-radius:6px;margin:0.45em 0"


def require_letter(right: str, options: int) -> None:
    letters = list(ascii_uppercase[:options])
    if right not in letters:
        raise ValueError(f"right={right!r} is not one of the options {', '.join(letters)}.")


def panel(kind: str, colour: str, body: str) -> str:
    return (
        f'<div class="{kind}" onkeydown="{OWN_KEYS}" style="max-width:46em;'
        f'border-left:4px solid {colour};padding:0.3em 1em;margin:0.3em 0;line-height:1.5">'
        f"{body}</div>{HIDE_CODE}"
    )


def inline(text: str) -> str:
    return str(_markdown(text)).strip().removeprefix("<p>").removesuffix("</p>")
