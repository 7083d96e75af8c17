"""The `slides` command: a deck for each lesson, made from its cells."""
