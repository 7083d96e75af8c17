from zipfile import ZipFile

import pytest

from pcalib.widgets.upload import Upload


def test_an_upload_lasts_until_it_is_replaced_or_forgotten(tmp_path):
    copy = tmp_path / "copy.zip"
    assert Upload(copy).file() is None
    assert not copy.exists()
    Upload(copy).keep("first.csv", b"a,b")
    Upload(copy).keep("größe.xlsx", memoryview(b"\x00\xff"))
    assert Upload(copy).file() == ("größe.xlsx", b"\x00\xff")
    Upload(copy).forget()
    assert not list(tmp_path.iterdir())


def test_a_readers_own_file_of_the_same_name_is_left_alone(tmp_path):
    own = tmp_path / "copy.zip"
    with ZipFile(own, "w") as archive:
        archive.writestr("mine.csv", "a,b")
    before = own.read_bytes()
    Upload(own).forget()
    with pytest.raises(FileExistsError):
        Upload(own).keep("other.csv", b"c,d")
    assert Upload(own).file() is None
    assert own.read_bytes() == before
