"""pyproject.toml declares what the code imports, and environment.yml agrees with it."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[1]
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
PROJECT = SETTINGS["project"]
NEEDS = [
    *PROJECT["dependencies"],
    *(n for e in PROJECT["optional-dependencies"].values() for n in e),
]


def name_of(need):
    return re.match(r"[\w-]+", need)[0].lower().replace("_", "-")


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


@pytest.mark.skipif(sys.platform != "linux", reason="some dependencies are Linux's alone")
def test_every_library_that_is_imported_is_declared():
    folders = ["pcalib", "course/pcacourse", "solutions"]
    paths = [path for folder in folders for path in (ROOT / folder).rglob("*.py")]
    imported = {name for path in paths for name in imported_by(path)}
    libraries = imported - sys.stdlib_module_names - {"pcalib", "pcacourse"}
    assert "numpy" in libraries
    providers, declared = packages_distributions(), set(map(name_of, NEEDS))
    assert {
        name for name in libraries if declared.isdisjoint(map(name_of, providers[name]))
    } == set()


def test_every_dependency_has_a_lower_bound():
    assert [need for need in NEEDS if ">=" not in need] == []


def test_the_conda_environment_lists_the_projects_dependencies():
    environment = yaml.safe_load((ROOT / "environment.yml").read_text(encoding="utf-8"))
    *conda, pip = environment["dependencies"]
    listed = {need.replace("-base", "").replace("_", "-") for need in [*conda, *pip["pip"]]}
    needs = [*PROJECT["dependencies"], *SETTINGS["dependency-groups"]["dev"]]
    # Installing the project brings its extras, and what only one platform needs.
    wanted = {need for need in needs if ";" not in need and not need.startswith("pca-course")}
    wanted.add("python" + PROJECT["requires-python"])
    assert {need for need in listed if not need.startswith("-e .")} == wanted
    assert environment["channels"] == ["conda-forge", "nodefaults"]
