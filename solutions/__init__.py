"""Each exercise's worked notebook and questions. Students are never given this folder."""
