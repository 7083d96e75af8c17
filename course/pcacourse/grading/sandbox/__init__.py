"""Keep a student's code from doing harm: a warm process forks a copy for it, and shuts that in."""
