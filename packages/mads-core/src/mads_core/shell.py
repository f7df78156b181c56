"""Commands that mads tells a user to run."""

import shlex
import sys


def command_line(*words: object) -> str:
    """`mads` and these words, quoted so that the user's shell takes each as it is."""
    arguments = ["mads", *map(str, words)]
    if sys.platform == "win32":
        from subprocess import list2cmdline

        return list2cmdline(arguments)
    return shlex.join(arguments)
