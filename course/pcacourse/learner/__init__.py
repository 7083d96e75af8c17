"""A learner's folder, contents page, progress, worked solutions and own marks."""
