"""Shut a process in: Landlock for its files, seccomp for all else. Linux only; needs no root."""

import errno
import fcntl
import os
import socket
import termios
from collections.abc import Iterable, Iterator
from pathlib import Path

import pyseccomp as seccomp
from py_landlock import AccessFs, Landlock, get_abi_version

from pcacourse.notebooks.running.surroundings import software_paths

# Whatever is not listed is refused: sockets, new processes, and all that root could otherwise do
# to the machine.
HARMLESS_CALLS = """
    read readv pread64 preadv write writev pwrite64 lseek sendfile close close_range dup dup2 dup3
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2
    readlink readlinkat getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat
    rename renameat renameat2 ftruncate fsync fdatasync umask
    brk mmap munmap mremap mprotect madvise msync mbind
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu membarrier
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm setitimer pause
    pipe pipe2 poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait
    sendto recvfrom getsockname
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage
    getpid getppid gettid getuid geteuid getgid getegid getrlimit getrandom uname sysinfo
    exit exit_group
"""
# Landlock does not guard a file's mode, owner or time. Copying a file sets them, so these calls
# succeed and do nothing.
IDLE_CALLS = """
    chmod fchmod fchmodat chown fchown lchown fchownat utime utimes utimensat futimesat
    flock fadvise64 sync
"""
# Told that the system has none of these, libraries take another way.
ABSENT_CALLS = {
    errno.ENOSYS: "clone3 copy_file_range",
    errno.ENOTSUP: """
        listxattr llistxattr flistxattr getxattr lgetxattr fgetxattr setxattr lsetxattr fsetxattr
        fallocate
    """,
}
CLONE_THREAD = 0x10000
INSTALLED_SOLUTIONS = "python*/*-packages/pcacourse/solutions"


class Isolation:
    """Rules that are prepared once, and applied by each forked process to itself."""

    def __init__(self, hidden: Iterable[Path]) -> None:
        roots = software_paths()
        # Another Python in the same system folders may have the course installed too.
        copies = [copy for root in roots for copy in root.glob(INSTALLED_SOLUTIONS)]
        hidden = [path.resolve() for path in (*hidden, *copies)]
        self.files = Landlock(strict=False)  # Older kernels lack some rights; seccomp covers them.
        for root in roots:
            for path, access in readable_parts(root, hidden):
                self.files.add_path_rule(path, access=access)
        self.files.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)
        self.calls = system_call_filter()

    def apply(self, scratch: Path) -> None:
        self.files.allow_read("/proc/self").allow_read_write(scratch)
        if get_abi_version() > 1:  # Moving a file from one of its own folders to another.
            self.files.add_path_rule(scratch, access=AccessFs.REFER)
        self.files.apply()
        for signal_call in ("kill", "tgkill"):
            self.calls.add_rule(seccomp.ALLOW, signal_call, seccomp.Arg(0, seccomp.EQ, os.getpid()))
        self.calls.load()


def readable_parts(path: Path, hidden: list[Path]) -> Iterator[tuple[Path, AccessFs]]:
    """Landlock cannot deny a subfolder: allow its siblings, and only listing on its parents."""
    if path in hidden:
        return
    if any(secret.is_relative_to(path) for secret in hidden):
        yield path, AccessFs.READ_DIR
        for child in path.iterdir():
            if not child.is_symlink():
                yield from readable_parts(child, hidden)
    elif path.is_dir():
        yield path, AccessFs.READ_FILE | AccessFs.READ_DIR
    else:
        yield path, AccessFs.READ_FILE


def system_call_filter() -> seccomp.SyscallFilter:
    calls = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    for call in HARMLESS_CALLS.split():
        calls.add_rule(seccomp.ALLOW, call)
    for number, names in ({0: IDLE_CALLS} | ABSENT_CALLS).items():
        for call in names.split():
            calls.add_rule(seccomp.ERRNO(number), call)

    def allow(call: str, *argument: int) -> None:
        calls.add_rule(seccomp.ALLOW, call, seccomp.Arg(*argument))

    # Threads, but no processes. A filter cannot read clone3's flags; libc then falls back on clone.
    allow("clone", 0, seccomp.MASKED_EQ, CLONE_THREAD, CLONE_THREAD)
    # Before Linux 6.2, Landlock lets O_TRUNC empty a file that is not opened for writing.
    for call, flags in [("open", 1), ("openat", 2)]:
        allow(call, flags, seccomp.MASKED_EQ, os.O_TRUNC, 0)
        for writing in (os.O_WRONLY, os.O_RDWR):
            allow(call, flags, seccomp.MASKED_EQ, os.O_ACCMODE, writing)
    allow("prlimit64", 2, seccomp.EQ, 0)  # Limits can be read, not set.
    allow("socketpair", 1, seccomp.MASKED_EQ, 0xF, socket.SOCK_STREAM)  # asyncio wakes itself so.
    allow("fcntl", 1, seccomp.LE, fcntl.F_SETLKW)
    allow("fcntl", 1, seccomp.EQ, fcntl.F_DUPFD_CLOEXEC)
    for request in (termios.FIOCLEX, termios.FIONBIO, termios.TCGETS):
        allow("ioctl", 1, seccomp.EQ, request)
    return calls
