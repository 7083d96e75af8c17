"""Find work that matches the public solution or a classmate's. No mark depends on it."""
