"""`pca-course quiz`: the course's questions, as a bank for Moodle."""
