"""A saved notebook: read it, recognise it, repair it and run it. Nothing here judges an answer."""
