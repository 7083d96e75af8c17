"""A saved notebook: read it, recognise it and repair it. Nothing here knows an answer."""
