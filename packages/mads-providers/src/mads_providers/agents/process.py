"""A program in a private folder, neither of which outlives the block that started it."""

import asyncio
import os
import signal
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import psutil

POLL_SECONDS = 0.05
SECONDS_TO_QUIT = 2.0
STDERR_BYTES_KEPT = 64_000


def write_private(path: Path, content: bytes) -> Path:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.touch(mode=0o600)
    path.write_bytes(content)
    return path


class RunningProgram:
    """Its streams are files, not pipes: nothing blocks on a long prompt or on a child that keeps one open."""

    def __init__(self, process: "subprocess.Popen[bytes]", stdout: BinaryIO, stderr: Path) -> None:
        self._process = process
        self._stdout = stdout
        self._stderr = stderr
        self._unfinished_line = b""

    def exit_code(self) -> int | None:
        return self._process.poll()

    def new_lines(self) -> Iterator[bytes]:
        """The lines of stdout since the last call, without their ends."""
        ended = self.exit_code() is not None
        *lines, self._unfinished_line = (self._unfinished_line + self._stdout.read() + b"\n" * ended).split(
            b"\n"
        )
        return filter(None, map(bytes.strip, lines))

    def stderr(self) -> str:
        with self._stderr.open("rb") as file:
            return file.read(STDERR_BYTES_KEPT).decode("utf-8", "replace")

    async def end(self) -> None:
        """End it and all its descendants. They are asked first, since a CLI may be saving a renewed login."""
        family = self._family()
        try:
            for member in family:
                with suppress(psutil.Error):
                    member.terminate()
            deadline = time.monotonic() + SECONDS_TO_QUIT
            while self.exit_code() is None and time.monotonic() < deadline:  # noqa: ASYNC110
                await asyncio.sleep(POLL_SECONDS)
        finally:
            self._kill([*family, *self._family()])

    def _family(self) -> list[psutil.Process]:
        if self.exit_code() is None:
            with suppress(psutil.Error):
                parent = psutil.Process(self._process.pid)
                return [parent, *parent.children(recursive=True)]
        return []

    def _kill(self, family: Sequence[psutil.Process]) -> None:
        for member in family:
            with suppress(psutil.Error):
                member.kill()
        if sys.platform != "win32":
            # The group also holds the children whose parent has already gone.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()


@asynccontextmanager
async def running(
    command: Sequence[str], prompt: str, environment: Mapping[str, str], folder: Path
) -> AsyncIterator[RunningProgram]:
    """Run `command` on `prompt`, with an empty working folder and its temporary files inside `folder`."""
    work, temporary = folder / "work", folder / "tmp"
    for each in (work, temporary):
        each.mkdir(mode=0o700, exist_ok=True)
    stdin = write_private(folder / "stdin", prompt.encode("utf-8", "replace"))
    stdout, stderr = (write_private(folder / name, b"") for name in ("stdout", "stderr"))
    variables = {**environment, **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(temporary)), "PWD": str(work)}
    with stdout.open("rb") as output:
        with stdin.open("rb") as source, stdout.open("ab") as out, stderr.open("ab") as errors:
            process = subprocess.Popen(  # noqa: ASYNC220
                command,
                stdin=source,
                stdout=out,
                stderr=errors,
                cwd=work,
                env=variables,
                start_new_session=True,
            )
        program = RunningProgram(process, output, stderr)
        try:
            yield program
        finally:
            await program.end()
