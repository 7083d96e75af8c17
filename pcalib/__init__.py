"""Principal component analysis: tables in, labelled tables out."""
