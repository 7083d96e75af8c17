# The conda route. pyproject.toml is the list of dependencies, and a test keeps this in step with it.
name: pca-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9
  - charset-normalizer>=3.4
  - click>=8.1
  - ipywidgets>=8.1
  - jupyterlab>=4.4
  - latex2mathml>=3.77
  - matplotlib-base>=3.10
  - mistune>=3
  - narwhals>=2
  - nbgrader>=0.9.5
  - nh3>=0.3
  - numpy>=2.0
  - pandas>=2.2
  - pillow>=10
  - psutil>=6
  - pyyaml>=6
  - scikit-learn>=1.6
  - scipy>=1.13
  - threadpoolctl>=3.5
  - tqdm>=4.66
  - xlsxwriter>=3.2
  # For the tests.
  - hypothesis
  - mypy
  - nbval
  - pip
  - polars
  - pytest
  - pytest-xdist
  - ruff
  - setuptools>=77
  # The course itself, and what conda-forge does not have.
  - pip:
      - axe-playwright-python
      - import-linter>=2.18
      - playwright
      - python-calamine>=0.9.1
      - textalloc>=1.2
      - -e .[cluster,site]
