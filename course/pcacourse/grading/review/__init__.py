"""Marking by hand, on a server that runs no notebook."""
