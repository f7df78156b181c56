"""`mads serve` in a process of its own."""

import os
import re
import subprocess
from contextlib import contextmanager

from tests.support.command import MADS


@contextmanager
def served(folder, *arguments, env=None):
    """Gives the address that it prints."""
    command = [*MADS, "serve", "--no-open", "--skip-url-check", *map(str, arguments)]
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    with subprocess.Popen(command, cwd=folder, env=os.environ | (env or {}), **output) as process:
        try:
            said = ""
            while not (address := re.search(r"http://127\.0\.0\.1:\S+", said)):
                line = process.stdout.readline()
                assert line, said
                said += line
            yield address[0]
        finally:
            process.terminate()
            said = process.communicate(timeout=60)[0]
    assert "Traceback" not in said, said
