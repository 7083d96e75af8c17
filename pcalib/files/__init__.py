"""The course's tables, and reading and writing your own."""
