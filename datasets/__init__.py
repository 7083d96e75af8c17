"""The course tables. `pcalib.load` reads them, and README.md credits them."""
