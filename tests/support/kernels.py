"""An old kernel, which a seccomp filter on the command stands in for."""

import errno

import pyseccomp

_NEWER_THAN_4_14 = [*range(333, 335), *range(424, 512)]
"""The numbers on x86-64 of io_pgetevents and rseq, and on every machine of all later calls."""


def become_linux_4_14():
    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    for number in _NEWER_THAN_4_14:
        rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), number)
    rules.load()
