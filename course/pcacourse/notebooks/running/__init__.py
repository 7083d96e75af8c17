"""The one way in which a notebook runs when it is marked, for its author or for a class."""
