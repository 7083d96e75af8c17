"""The progress bar."""

from pcalib import progress


def test_long_work_shows_a_bar_on_stdout_and_loses_no_step(monkeypatch, capsys):
    steps = progress.progress(range(5), "Counting")
    monkeypatch.setattr(progress, "PATIENCE_SECONDS", float("inf"))
    first = [next(steps), next(steps)]
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr(progress, "PATIENCE_SECONDS", -1)
    assert [*first, *steps] == [0, 1, 2, 3, 4]
    shown = capsys.readouterr()
    assert "Counting" in shown.out
    assert "2/5" in shown.out
    assert not shown.err
