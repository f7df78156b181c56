"""A program that acts out an agent CLI from a script: `python agent_clis_actor.py URL STEPS_AS_JSON`."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

url, steps = sys.argv[1], json.loads(sys.argv[2])
token = os.environ["MADS_MCP_TOKEN"]


def ask(method, params):
    headers = {
        "Authorization": f"Bearer {token}",
        "Accept": "application/json, text/event-stream",
        "Content-Type": "application/json",
    }
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode()
    build_opener(ProxyHandler({})).open(Request(url, body, headers)).read()


def start_child(**options):
    return subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"], **options).pid


for action, *values in steps:
    match action, values:
        case "print", [line]:
            text = line if isinstance(line, str) else json.dumps(line)
            print(text.replace("$TOKEN", token), flush=True)
        case "complain", [text]:
            print(text.replace("$TOKEN", token), file=sys.stderr, flush=True)
        case "list", []:
            ask("tools/list", {})
        case "call", [name, arguments]:
            ask("tools/call", {"name": name, "arguments": arguments})
        case "sleep", [seconds]:
            time.sleep(seconds)
        case "ignore_termination", []:
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
        case "start_children", [path, detached]:
            pids = [os.getpid(), start_child(), start_child(start_new_session=detached)]
            Path(os.environ["TMPDIR"], "litter").touch()
            Path(f"{path}.part").write_text(json.dumps(pids), encoding="utf-8")
            Path(f"{path}.part").replace(path)
        case "describe", [path]:
            files = [each for each in Path.cwd().parent.rglob("*") if each.is_file()]
            seen = {
                "prompt": sys.stdin.buffer.read().decode(),
                "token": token,
                "arguments": sys.argv,
                "no_proxy": os.environ["NO_PROXY"],
                "modes": sorted({each.stat().st_mode & 0o777 for each in files}),
                "files": "".join(each.read_text(encoding="utf-8") for each in files),
            }
            Path(path).write_text(json.dumps(seen), encoding="utf-8")
        case "exit", [code]:
            sys.exit(code)
