"""`start` where a JupyterHub does the serving."""

import pytest


@pytest.fixture(autouse=True)
def on_a_hub(monkeypatch, tmp_path):
    monkeypatch.setattr("pcacourse.server.serve", lambda *_, **__: pytest.fail("It served."))
    monkeypatch.setenv("JUPYTERHUB_SERVICE_PREFIX", "/user/ada/")
    for name in ("JUPYTER_SERVER_ROOT", "JUPYTERHUB_ROOT_DIR", "JUPYTERHUB_PUBLIC_URL"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("prefix", ["", "/user/ada/"])
def test_copy_only_fills_any_folder_and_ends(command, monkeypatch, tmp_path, prefix):
    monkeypatch.setenv("JUPYTERHUB_SERVICE_PREFIX", prefix)
    result = command("start", tmp_path / "work", "--copy-only")
    assert result.exit_code == 0
    assert "lab/tree" not in result.output
    assert (tmp_path / "work/exercises/pears/pears.ipynb").is_file()


def test_the_usual_folder_is_filled_and_linked_to(command, tmp_path):
    assert command("start").output.endswith(" /user/ada/lab/tree/pca-notebooks/contents.ipynb\n")
    assert (tmp_path / "home/pca-notebooks/contents.ipynb").is_file()


@pytest.mark.parametrize("variable", ["JUPYTER_SERVER_ROOT", "JUPYTERHUB_ROOT_DIR"])
def test_the_link_follows_the_servers_root_and_address(command, monkeypatch, tmp_path, variable):
    monkeypatch.setenv(variable, str(tmp_path))
    monkeypatch.setenv("JUPYTERHUB_PUBLIC_URL", "https://hub.example/user/ada/")
    link = command("start", "week #1").output.split()[-1]
    assert link == "https://hub.example/user/ada/lab/tree/week%20%231/contents.ipynb"


def test_a_folder_that_the_hub_cannot_show_is_refused(command, tmp_path):
    result = command("start", tmp_path / "elsewhere")
    assert result.exit_code == 1
    assert f'pca-course start "{tmp_path / "home/elsewhere"}"' in result.output
    assert not (tmp_path / "elsewhere").exists()
