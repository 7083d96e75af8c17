"""Each public function has an example, and pytest runs them all, as doctests or as lessons."""

import doctest
import inspect
import pkgutil
from importlib import import_module

import pcacourse
import pcalib
from pcalib import plots, preparing, reporting, widgets
from tools.refresh import ROOT, read


def public(module):
    own = [name for name, value in vars(module).items() if inspect.getmodule(value) is module]
    names = getattr(module, "__all__", [name for name in own if not name.startswith("_")])
    return [getattr(module, name) for name in names]


def examples(thing):
    found = doctest.DocTestFinder().find(thing)
    return "".join(
        example.source
        for test in found
        for example in test.examples
        if not example.options.get(doctest.SKIP)
    )


FUNCTIONS = [
    value
    for module in (pcalib, plots, preparing, reporting, widgets, pcacourse)
    for value in public(module)
    if inspect.isfunction(value)
]


def test_each_function_is_called_in_its_own_docstring():
    assert len(FUNCTIONS) > 40
    assert [f.__name__ for f in FUNCTIONS if f"{f.__name__}(" not in examples(f)] == []


def test_each_method_of_a_result_is_called_in_an_example():
    modules = {inspect.getmodule(f) for f in FUNCTIONS if f.__module__.count(".") == 1}
    methods = [
        (method, examples(module))
        for module in modules
        for result in filter(inspect.isclass, public(module))
        for name, method in vars(result).items()
        if inspect.isfunction(method) and not name.startswith("_")
    ]
    assert len(methods) > 5
    assert [m.__qualname__ for m, shown in methods if f".{m.__name__}(" not in shown] == []


def test_each_live_figure_is_called_in_a_lesson_or_its_own_docstring():
    notebooks = map(read, ROOT.glob("lessons/*.ipynb"))
    code = "".join(c.source for n in notebooks for c in n.cells if c.cell_type == "code")
    subjects = [m.name for m in pkgutil.iter_modules(widgets.__path__) if not m.ispkg]
    modules = [import_module(f"pcalib.widgets.{name}") for name in subjects]
    figures = [value for module in modules for value in public(module) if inspect.isfunction(value)]
    assert len(figures) > 30
    assert [f.__name__ for f in figures if f"{f.__name__}(" not in code + examples(f)] == []
