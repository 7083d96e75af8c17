"""Pointing at the line, by trying small edits of a learner's own code. Never used for marks."""
