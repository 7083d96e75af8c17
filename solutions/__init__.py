"""Makes this folder part of the installed course."""
