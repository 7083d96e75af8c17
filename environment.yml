# The conda route. pyproject.toml is the list of dependencies, and a test keeps this in step with it.
name: pca-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - alembic>=1.13
  - anywidget>=0.9,<0.12
  - charset-normalizer>=3.4
  - click>=8.1
  - ipython>=8.26
  - ipywidgets>=8.1
  - jinja2>=3.1.6
  - joblib>=1.4
  - jupyter_client>=8.6
  - jupyter_server>=2.15
  - jupyterlab>=4.4
  - latex2mathml>=3.77
  - markupsafe>=2.1.5
  - matplotlib-base>=3.10
  - mistune>=3
  - narwhals>=2
  - nbformat>=5.11
  - nbgrader>=0.9.5,<0.10
  - nh3>=0.3
  - numpy>=2.0
  - pandas>=3.0
  - pillow>=10
  - psutil>=6
  - pygments>=2.18
  - python-dateutil>=2.9
  - pyyaml>=6
  - scikit-learn>=1.6
  - scipy>=1.13
  - sqlalchemy>=2.1
  - threadpoolctl>=3.5
  - tomli-w>=1
  - tornado>=6.4.1
  - tqdm>=4.66
  - traitlets>=5.14.3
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
      - python-calamine>=0.12
      - textalloc>=1.2.2
      - -e .[cluster,site]
