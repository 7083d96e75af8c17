"""The course on a JupyterHub. Add your own authenticator and address: see docs/hub.md."""

from pathlib import Path

c = get_config()  # noqa: F821

# This runs as the student, so the files are theirs. Many systems leave a home open to all.
# If the copy fails, as on a full disk, the student still gets a server in which to make room.
SPAWN = """
chmod 700 "$HOME" || exit
pca-course start "$HOME/pca-notebooks" --copy-only
exec jupyterhub-singleuser "$@"
"""
c.Spawner.cmd = ["sh", "-c", SPAWN, "spawn"]
c.Spawner.notebook_dir = "~/pca-notebooks"
c.Spawner.default_url = "/lab/tree/contents.ipynb"
c.Spawner.http_timeout = 120
c.Spawner.environment.update({"JUPYTER_CONFIG_PATH": str(Path(__file__).resolve().parent)})
