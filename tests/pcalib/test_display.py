"""The progress bar."""

from pcalib import _display


def test_only_long_work_shows_a_bar_and_never_on_stderr(monkeypatch, capsys):
    assert list(_display.progress(range(5), "Counting")) == [0, 1, 2, 3, 4]
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr(_display, "PATIENCE_SECONDS", 0)
    list(_display.progress(range(5), "Counting"))
    shown = capsys.readouterr()
    assert "Counting" in shown.out
    assert not shown.err
