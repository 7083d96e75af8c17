"""Marking a class. `grade` lists the steps.

`intake` works out whose work a download holds, `marking` marks each notebook in the `sandbox`,
`store` keeps the marks, `review` takes those given by hand, and `reports` writes them out.
"""
