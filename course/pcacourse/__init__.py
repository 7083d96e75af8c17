"""The course: its checker, its command and its grader."""
