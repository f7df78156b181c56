"""What happens to a run when the machine, or the user, gets in its way."""

import asyncio
import json
import multiprocessing
import os
import random
import signal
import subprocess
import sys
import threading

import pytest

from mads_core.events import EventSink, MissionStarted
from mads_core.input import load_input
from mads_core.offline import OfflineModel
from mads_core.run import RunConfig, generate
from mads_core.workspace.stored import read_run
from tests.support.builders import COFFEE, EXAMPLES
from tests.support.command import MADS, OFFLINE, mads, only_run
from tests.support.scripts import FunctionModel, import_files_of, offline
from tests.support.vendors import FakeVendor

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals, limits or permissions")
DISK_CALLS = {"open", "os.rename", "os.remove", "os.mkdir", "os.rmdir"}


def run_until_killed(advertiser, out, fatal_call, counter):
    """Generate, and die by SIGKILL just before the given one of the calls that touch the run directory."""

    def watch(event, arguments):
        if event in DISK_CALLS and str(arguments[0]).startswith(str(out)):
            counter.value += 1
            if counter.value == fatal_call:
                os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(watch)
    asyncio.run(generate(advertiser, offline(), None, RunConfig(out=out)))


def acknowledged(run_dir):
    """The groups and the missions whose success the run had announced."""
    log = run_dir / "events.ndjson"
    events = [json.loads(line)["event"] for line in log.read_bytes().splitlines()] if log.exists() else []
    succeeded = [event for event in events if event.get("ok")]
    groups = {
        event["summary"].rpartition(":")[0] for event in succeeded if event.get("tool") == "upsert_ad_group"
    }
    return groups, {event["mission"] for event in succeeded if event["type"] == "mission_finished"}


@posix_only
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_run_killed_at_any_point_resumes_to_the_same_files(tmp_path):
    advertiser, forking = load_input(COFFEE), multiprocessing.get_context("fork")
    expected = import_files_of(
        asyncio.run(generate(advertiser, offline(), None, RunConfig(out=tmp_path))).run_dir
    )

    def run(fatal_call):
        out, counter = tmp_path / f"killed-{fatal_call}", forking.RawValue("i")
        process = forking.Process(target=run_until_killed, args=(advertiser, out, fatal_call, counter))
        process.start()
        process.join()
        assert process.exitcode == (-signal.SIGKILL if fatal_call else 0)
        return next(out.glob("2*"), None), counter.value

    _, calls = run(None)
    chance, export_begins = random.Random(7), calls - 80
    resumed = 0
    for fatal_call in chance.sample(range(1, export_begins), 35) + chance.sample(
        range(export_begins, calls), 20
    ):
        run_dir, _ = run(fatal_call)
        if run_dir is None:
            continue
        assert import_files_of(run_dir) in ({}, expected)
        groups, missions = acknowledged(run_dir)
        drafts = read_run(run_dir).workspace.drafts
        assert groups <= {
            group.name for each, group in drafts.groups() if drafts.campaigns[each.id].has(group)
        }
        seen = []
        result = asyncio.run(
            generate(None, offline(), None, RunConfig(resume=run_dir), EventSink(seen.append))
        )
        assert missions.isdisjoint(
            each.event.mission for each in seen if isinstance(each.event, MissionStarted)
        )
        assert (result.exit_code, import_files_of(run_dir)) == (0, expected)
        resumed += 1
    assert resumed >= 50


@pytest.fixture
def held_run(tmp_path):
    """A `mads generate` that has planned and waits for its model, and the event that lets it answer."""
    waiting, release = threading.Event(), threading.Event()

    async def answer(request, brief):
        while "campaign" in brief and not release.is_set():
            waiting.set()
            await asyncio.sleep(0.01)
        return await OfflineModel().complete(request)

    with FakeVendor(FunctionModel(answer), key=None) as vendor:
        provider = (
            "--provider",
            "openai-compat",
            "--model",
            "m",
            "--base-url",
            vendor.base_url("openai-compat"),
        )
        with subprocess.Popen(
            [*MADS, "generate", COFFEE, *provider, "--skip-url-check"],
            cwd=tmp_path,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        ) as process:
            assert waiting.wait(60)
            yield process, release
            process.kill()


@posix_only
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM"])
def test_an_interrupt_prints_the_command_that_resumes(tmp_path, held_run, stop):
    process, release = held_run
    process.send_signal(signal.Signals[stop])
    _, said = process.communicate(timeout=60)
    assert (process.returncode, "Traceback" in said) == (130, False)
    assert said.splitlines()[-1] == f"Next: mads generate --resume out/{only_run(tmp_path).name}"
    release.set()
    resumed = mads(*said.splitlines()[-1].split()[2:], cwd=tmp_path)
    assert (resumed.returncode, "[plan]" in resumed.stdout) == (0, False)


@posix_only
def test_a_second_process_on_one_run_is_refused(tmp_path, held_run):
    process, release = held_run
    for command in (("generate", "--resume"), ("export", "--skip-url-check")):
        second = mads(*command, only_run(tmp_path), cwd=tmp_path)
        assert (second.returncode, "in use by another mads process" in second.stderr) == (2, True)
    release.set()
    process.communicate(timeout=60)
    assert process.returncode == 0


@posix_only
def test_a_reader_that_goes_away_does_not_end_the_run(tmp_path, held_run):
    process, release = held_run
    process.stdout.close()
    release.set()
    assert (process.stderr.read(), process.wait()) == ("", 0)
    assert import_files_of(only_run(tmp_path))


@posix_only
@pytest.mark.parametrize("room", [20_000, 60_000])
def test_a_full_disk_is_named_and_the_run_resumes_when_there_is_room(tmp_path, room):
    import resource

    def fill_up():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    failed = mads(
        "generate", COFFEE, *OFFLINE, cwd=tmp_path, preexec_fn=fill_up, env={"PYTHONDONTWRITEBYTECODE": "1"}
    )
    assert (failed.returncode, "cannot write" in failed.stderr, "Traceback" in failed.stderr) == (
        1,
        True,
        False,
    )
    assert import_files_of(only_run(tmp_path)) == {}
    resumed = mads(*failed.stderr.splitlines()[-1].split()[2:], cwd=tmp_path)
    assert (resumed.returncode, "[plan]" in resumed.stdout) == (0, False)


@posix_only
def test_a_read_only_folder_is_named_before_anything_is_spent(tmp_path):
    out = tmp_path / "locked"
    out.mkdir(mode=0o555)
    # Root writes anywhere, unless it gives up that right.
    command = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    done = subprocess.run(
        [*command, *MADS, "generate", COFFEE, *OFFLINE, "--out", out],
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.returncode, done.stdout) == (2, "")
    assert "Permission denied" in done.stderr
    assert "--out" in done.stderr.splitlines()[0]


@pytest.fixture
def finished(tmp_path):
    return asyncio.run(generate(load_input(COFFEE), offline(), None, RunConfig(out=tmp_path))).run_dir


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda content: content[: len(content) // 2], "is damaged"),
        (lambda content: b"", "is damaged"),
        (lambda content: content.replace(b'"daily":6000', b'"daily":"lots"'), "input.budget.daily"),
        (lambda content: b'{"version": 3, "all": "new"}', "from a newer mads"),
    ],
)
def test_a_workspace_that_cannot_be_read_is_named_and_left_alone(finished, damage, cause):
    workspace, files = finished / "workspace.json", import_files_of(finished)
    workspace.write_bytes(damaged := damage(workspace.read_bytes()))
    done = mads("generate", "--resume", finished, cwd=finished)
    assert (done.returncode, cause in done.stderr, "Traceback" in done.stderr) == (2, True, False)
    assert (workspace.read_bytes(), import_files_of(finished)) == (damaged, files)


def test_a_torn_last_line_is_dropped(finished):
    files = import_files_of(finished)
    (finished / "journal.ndjson").write_bytes(b'{"slug":"x","group":{"name":"half')
    with (finished / "events.ndjson").open("ab") as events:
        events.write(b'{"seq": 9')
    assert asyncio.run(generate(None, offline(), None, RunConfig(resume=finished))).exit_code == 0
    assert import_files_of(finished) == files
    numbers = [json.loads(line)["seq"] for line in (finished / "events.ndjson").read_bytes().splitlines()]
    assert numbers == list(range(1, len(numbers) + 1))


@pytest.mark.parametrize("style", ["plain", "pretty", "json"])
def test_a_console_that_is_not_utf8_shows_what_it_can(tmp_path, style):
    business = EXAMPLES / "vinhos" / "business.toml"
    done = mads(
        "generate",
        business,
        *OFFLINE,
        "--format",
        style,
        "--out",
        "saída",
        cwd=tmp_path,
        env={"PYTHONIOENCODING": "ascii"},
    )
    assert (done.returncode, "Traceback" in done.stderr, done.stdout.isascii()) == (0, False, True)
    assert "report.html" in done.stdout
