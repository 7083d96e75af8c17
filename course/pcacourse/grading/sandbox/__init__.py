"""Run a student's code: the fork server, its shell, isolation and allowances."""
