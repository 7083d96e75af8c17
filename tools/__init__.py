"""Scripts for those who work on the course. Run each as `python -m tools.NAME`."""
