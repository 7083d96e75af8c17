"""What a marked notebook finds around it: variables, a folder and software to read."""

import os
import re
import sys
import tempfile
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path

from pcacourse.files import files_in, write_whole
from pcacourse.notebooks.running import allowances

VARIABLES = {
    "PYTHONUTF8": "1",
    "PYTHONHASHSEED": "0",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",
    "JOBLIB_MULTIPROCESSING": "0",
    "USER": "student",
}
SYSTEM_PATHS = """
    /lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /usr/share/fonts /usr/share/zoneinfo
    /etc/ld.so.cache /etc/localtime /dev/urandom /proc/cpuinfo /proc/meminfo /sys/devices/system/cpu
"""
# Slow to import, so each is taken in before the clock starts, if the notebook mentions it.
SLOW_IMPORTS = {
    r"\bpcalib\b.*\bplots\b": ["pcalib.plots"],
    r"\bscipy\b": ["scipy.linalg", "scipy.stats"],
    r"\bsklearn\b": [
        f"sklearn.{part}"
        for part in "cluster decomposition linear_model pipeline preprocessing".split()  # noqa: SIM905
    ],
    r"\bseaborn\b": ["seaborn"],
}


def wanted_early(code: str) -> dict[str, list[str]]:
    """The modules and the course's tables that a notebook will ask for."""
    modules = [
        name for sign, names in SLOW_IMPORTS.items() if re.search(sign, code) for name in names
    ]
    return {"modules": modules, "tables": re.findall(r"\bload\([\"'](\w{1,40})[\"']\)", code)[:20]}


def own_software() -> set[Path]:
    """Python, its libraries and the course's tables."""
    packages = [str(files(name)) for name in ("pcacourse", "pcalib", "pcalib.datasets")]
    libraries = [Path(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)]
    libraries.append(Path(os.__file__).parent)
    # Other entries of sys.path are folders of the user's, put there by editable installs.
    installed = [entry for entry in sys.path if entry.endswith(("site-packages", "dist-packages"))]
    return {*libraries, *map(Path, [*packages, *installed])}


def software_paths() -> set[Path]:
    """All that a notebook may read outside its own folder."""
    paths = [*map(Path, SYSTEM_PATHS.split()), *own_software()]
    return {path.resolve() for path in paths if path.exists()}


def files_beside(notebook: Path) -> dict[str, bytes]:
    folder = notebook.parent
    others = (path for path in files_in(folder) if path != notebook)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in others}


def write_files(folder: Path, contents: Mapping[str, bytes]) -> None:
    for name, content in contents.items():
        write_whole(folder / name, content)


def move_in(scratch: Path) -> None:
    """Make `scratch` this process's home, and take on the limits that the system can enforce."""
    os.chdir(scratch)
    sys.path.append(str(scratch))  # Last, so that no file there stands in for a library.
    tempfile.tempdir = str(scratch)
    os.environ.update(dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR"], str(scratch)))
    if sys.platform == "linux":  # Everywhere, memory and files are watched from outside too.
        import resource

        for limit, most in [
            (resource.RLIMIT_CORE, 0),
            (resource.RLIMIT_FSIZE, allowances.DISK),
            (resource.RLIMIT_NOFILE, 64),
            (resource.RLIMIT_AS, allowances.MEMORY),
        ]:
            ceiling = resource.getrlimit(limit)[1]
            allowed = most if ceiling == resource.RLIM_INFINITY else min(most, ceiling)
            resource.setrlimit(limit, (allowed, allowed))
