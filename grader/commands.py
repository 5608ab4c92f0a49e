"""Commands inside messages, quoted so that they work as printed."""

import os
import shlex
import subprocess


def command(*words: object) -> str:
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return f"`{join(['grader', *map(str, words)])}`"
