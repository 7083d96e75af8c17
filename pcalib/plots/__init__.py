"""Still figures. Each takes and returns matplotlib axes."""
