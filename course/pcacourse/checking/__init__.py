"""Checking one answer, and one notebook."""
