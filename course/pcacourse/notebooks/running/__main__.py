"""The process that `local` starts. Its standard input says whom to call back."""

import json
import os
import socket
import sys
import threading
from pathlib import Path

import psutil

from pcacourse.notebooks.running.fence import put_up_fence
from pcacourse.notebooks.running.serving import preload, serve, warm_shell
from pcacourse.notebooks.running.surroundings import move_in


def end_with(parent: psutil.Process) -> None:
    parent.wait()
    os._exit(0)


def main(host: str, port: int, password: str, parent: int, wanted: dict[str, list[str]]) -> None:
    channel = socket.create_connection((host, port))
    channel.sendall(f"{password} {os.getpid()}\n".encode())
    threading.Thread(target=end_with, args=[psutil.Process(parent)], daemon=True).start()
    shell = warm_shell()
    preload(**wanted)
    move_in(Path.cwd())
    put_up_fence(Path.cwd())
    serve(shell, channel)


if __name__ == "__main__":
    main(*json.load(sys.stdin))
    os._exit(0)
