"""Live figures and quick questions for notebooks."""
