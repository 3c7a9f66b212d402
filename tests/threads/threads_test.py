"""Runs each parallel path of a build with ThreadSanitizer. scripts/test-threads makes the build."""

import contextlib
import http.client
import json
import os
import re
import socket
import subprocess
import tempfile
import unittest
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ["ROOFCAST_BUILD"]
PROGRAM = BUILD / "roofcast"
REPORT = "ThreadSanitizer"

# The loops take a thread for each core, or as many as they are told.
PATHS = {
    "sweep": "sweep scenarios/serve-trace.yaml --vary seed=1..12 --vary cluster.nodes=0,1 --threads 4",
    "long sweep": "sweep scenarios/graph-memory-wall.yaml --vary seed=1..1100 --threads 4",
    "sweep of trials": "sweep scenarios/spot-training.yaml --set trials=8 --vary seed=1..4 --threads 4",
    "sweep of a replay": "sweep scenarios/replay-ddp.yaml --vary cluster.nodes=1..4 --threads 4",
    "sweep of a log": "sweep scenarios/jobs/queue.yaml --vary cluster.nodes=32..35 --threads 4",
    "training plan": "plan scenarios/plan-training.yaml --set plan.max_nodes=2 --set plan.deadline=900d "
    "--set workload.model=llama-3.2-1b --threads 4",
    "serving plan": "plan scenarios/serve-trace.yaml --threads 4",
    "explain training": "explain scenarios/starved-loader.yaml --threads 4",
    "explain serving": "explain scenarios/serve-trace.yaml --threads 4",
    "compare": "compare scenarios/sharing/whole-gpu.yaml scenarios/sharing/mig.yaml "
    "scenarios/sharing/vgpu.yaml",
    "validate": "validate validation/bert.jsonl validation/resnet.jsonl",
    "training trials": "run scenarios/spot-training.yaml",
    "serving trials": "run scenarios/spot-serving.yaml --set workload.requests.count=300",
    "fit": "fit training validation/bert.jsonl --iterations 1",
}


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, cwd=ROOT)


def ask_lab(port: int, client: int) -> Iterator[dict[str, object]]:
    text = (ROOT / "scenarios/serve-trace.yaml").read_text()
    for turn in range(3):
        # Two clients ask each question, so that some answers come from memory.
        body = {"file": "serve-trace.yaml", "text": text, "settings": [f"seed={client // 2 * 3 + turn}"]}
        headers = {"Content-Type": "application/json", "Lab-Page": f"page{client}", "Lab-Turn": str(turn)}
        connection = http.client.HTTPConnection("127.0.0.1", port)
        connection.request("POST", "/api/run", json.dumps(body), headers)
        yield json.load(connection.getresponse())
        connection.close()


def is_within_httplib(report: str) -> bool:
    """The system's cpp-httplib is not instrumented, so the guards of its static strings go unseen."""
    accesses = [part for part in report.split("\n\n") if re.search(r"(?i)(read|write) of size", part)]
    callers = [
        next(line for line in access.splitlines() if re.match(r" +#", line) and "libtsan" not in line)
        for access in accesses
    ]
    return len(callers) == 2 and all("libcpp-httplib" in caller for caller in callers)


class ThreadsTest(unittest.TestCase):
    def assert_clean(self, reply: subprocess.CompletedProcess[str]) -> None:
        self.assertNotIn(REPORT, reply.stderr, reply.stderr)
        self.assertEqual(reply.returncode, 0, reply.stderr)

    def test_a_planted_race_is_reported(self) -> None:
        for loop in ("unordered", "ordered"):
            with self.subTest(loop):
                self.assert_clean(run(BUILD / "tests/planted_race", loop))
                racy = run(BUILD / "tests/planted_race", loop, "racy")
                self.assertRegex(racy.stderr, REPORT + r": data race .*planted_race\.cpp")

    def test_commands(self) -> None:
        for name, command in PATHS.items():
            with self.subTest(name):
                self.assert_clean(run(PROGRAM, *command.split()))

    def test_host_probe(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            self.assert_clean(
                run(PROGRAM, "calibrate", "--quick", "--threads=2", f"--out={folder}/host.yaml")
            )

    def test_lab(self) -> None:
        command = [str(PROGRAM), "lab", "--port=0", "--time-limit=60s"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as lab:
            links = (re.search(r"http://\S+:(\d+)", line) for line in lab.stdout or ())
            port = next(int(link[1]) for link in links if link)
            try:
                with ThreadPoolExecutor(6) as clients:
                    asked = clients.map(lambda client: list(ask_lab(port, client)), range(6))
                    answers = [answer for own in asked for answer in own]
                lab.terminate()
                # The sanitizer holds a signal back for as long as its thread waits for a connection.
                with contextlib.suppress(ConnectionError):
                    socket.create_connection(("127.0.0.1", port)).close()
                errors = lab.communicate(timeout=120)[1]
            finally:
                lab.kill()
        reports = errors.split("WARNING: " + REPORT)[1:]
        self.assertFalse("".join(report for report in reports if not is_within_httplib(report)))
        self.assertEqual([answer.get("error") for answer in answers], [None] * 18)


if __name__ == "__main__":
    unittest.main()
