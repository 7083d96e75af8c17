"""The programs that some tests and tools need, and that pip does not install."""

import shutil

from playwright.sync_api import Playwright


class NotInstalled(Exception):
    """A test that meets this is skipped, unless pytest was given --need-programs."""


def find_chromium(playwright: Playwright) -> str:
    own = playwright.chromium.executable_path
    found = shutil.which("chromium") or shutil.which("google-chrome") or shutil.which(own)
    if not found:
        raise NotInstalled("Needs Chromium: run `playwright install --with-deps chromium`.")
    return found


def find_rscript() -> str:
    if not (found := shutil.which("Rscript")):
        raise NotInstalled("Needs R: install it from r-project.org, or Debian's r-base-core.")
    return found


def find_hub_proxy() -> str:
    if not (found := shutil.which("configurable-http-proxy")):
        raise NotInstalled(
            "Needs JupyterHub's proxy: install Debian's node-configurable-http-proxy, "
            "or run `npm install -g configurable-http-proxy`."
        )
    return found
