"""Is an answer right, and if not, which mistake is it?

`loading` turns an author's questions into keys. `collecting` takes an answer from the student's
process, `judging` holds it against its key, and `verdicts` shows the result. `cells` does that for
one question, and `whole_notebook` for a saved file. `locate` points at the line of a slip.
"""
