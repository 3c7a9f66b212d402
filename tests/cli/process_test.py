"""The real program under signals, full disks and closed pipes.

A named pipe holds it at a known place, so that nothing depends on timing: it writes to such a
pipe after its drafts are on the disk, and before it renames them.
"""

import csv
import json
import os
import resource
import select
import shutil
import signal
import stat
import subprocess
import tempfile
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

PROGRAM = os.environ["ROOFCAST"]
PATIENCE = 120  # seconds; only a hang takes so long
ENDINGS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
SERVICE = """\
cluster: {node: {accelerator: h100-sxm, accelerators: 1}, price: {node: 2 USD/h}}
workload:
  kind: serving
  model: llama-3.1-8b
  requests: {count: 4, input_tokens: 8, output_tokens: 2}
  slo: {ttft: 1 s}
"""
RUN = ("run", "s.yaml", "--html", "r.html", "--graph", "r.dot")
SWEEP = ("sweep", "s.yaml", "--vary", "seed=1..12", "--threads", "1")
# More than a pipe holds.
MANY_ROWS = ("--set", "workload.requests.count=3000", "--csv", "pipe")
OLD = "old"


def limit_files_to(size: int) -> Callable[[], None]:
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def usual_signals() -> None:
    for each in ENDINGS:
        signal.signal(each, signal.SIG_DFL)


class InFolder(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="roofcast with spaces ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.write("s.yaml", SERVICE)
        for name in ("r.html", "r.dot", "r.csv"):
            self.write(name, OLD)
        os.mkfifo(self.folder / "pipe")
        (self.folder / "tmp").mkdir()

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text, encoding="utf-8")

    def read(self, name: str) -> str:
        return (self.folder / name).read_text(encoding="utf-8")

    def files(self) -> dict[str, bytes | bool]:
        """Every name in the folder, hidden or not, with the bytes of each plain file."""
        return {
            str(path.relative_to(self.folder)): path.is_file() and path.read_bytes()
            for path in self.folder.rglob("*")
        }

    def start(self, *arguments: str, program: str = PROGRAM, **options: object) -> subprocess.Popen[str]:
        usual: dict[str, Any] = {
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
            "preexec_fn": usual_signals,
            "env": os.environ | {"TMPDIR": str(self.folder / "tmp")},
        }
        usual.update(options)
        process = subprocess.Popen([program, *arguments], cwd=self.folder, encoding="utf-8", **usual)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def finish(
        self, *arguments: str, status: int = 0, program: str = PROGRAM, **options: object
    ) -> tuple[str, str]:
        process = self.start(*arguments, program=program, **options)
        out, err = process.communicate(timeout=PATIENCE)
        self.assertEqual(process.returncode, status, err)
        return out, err

    def await_pipe(self) -> int:
        """Returns its end of the named pipe, once the program has begun to write to it."""
        reader = os.open(self.folder / "pipe", os.O_RDONLY | os.O_NONBLOCK)
        self.addCleanup(os.close, reader)
        self.assertTrue(select.select([reader], [], [], PATIENCE)[0])
        os.set_blocking(reader, True)
        return reader

    def drain(self, reader: int) -> None:
        while os.read(reader, 1 << 16):
            pass

    def closed_pipe(self) -> int:
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        return writer

    def full_device(self) -> int:
        if not Path("/dev/full").exists():
            self.skipTest("there is no /dev/full")
        writer = os.open("/dev/full", os.O_WRONLY)
        self.addCleanup(os.close, writer)
        return writer


class Replacing(InFolder):
    def test_links_and_permissions_stay(self) -> None:
        (self.folder / "r.html").chmod(0o640)
        (self.folder / "page").symlink_to("r.html")
        (self.folder / "ahead").symlink_to("tmp/new.dot")
        names = {*self.files(), "tmp/new.dot"}
        self.finish("run", "s.yaml", "--html", "page", "--graph", "ahead", umask=0o077)
        self.assertEqual(set(self.files()), names)
        for link, mode in (("page", 0o640), ("ahead", 0o600)):
            self.assertTrue((self.folder / link).is_symlink())
            self.assertEqual(stat.S_IMODE((self.folder / link).stat().st_mode), mode)
        self.assertIn("</html>", self.read("r.html"))

    def test_a_signal_among_the_drafts_changes_nothing(self) -> None:
        before = self.files()
        for each in ENDINGS:
            with self.subTest(signal=each):
                process = self.start(*RUN, *MANY_ROWS)
                reader = self.await_pipe()
                self.assertEqual(len(list(self.folder.glob(".roofcast-*"))), 2)
                process.send_signal(each)
                self.assertEqual(process.wait(PATIENCE), -each)
                self.drain(reader)
                self.assertEqual(self.files(), before)

    def test_nohup_is_heeded(self) -> None:
        process = self.start(
            *RUN, *MANY_ROWS, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN)
        )
        reader = self.await_pipe()
        process.send_signal(signal.SIGHUP)
        self.drain(reader)
        self.assertEqual(process.wait(PATIENCE), 0)
        self.assertIn("</html>", self.read("r.html"))

    def test_a_rename_that_fails_takes_back_those_before_it(self) -> None:
        before = self.files()
        process = self.start(*RUN, *MANY_ROWS, "--timeline", "t.json")
        reader = self.await_pipe()
        (self.folder / "t.json").mkdir()  # it is renamed last
        self.drain(reader)
        self.assertEqual(process.wait(PATIENCE), 1)
        self.assertEqual(self.files(), before | {"t.json": False})

    def test_a_file_size_limit_changes_nothing(self) -> None:
        self.finish(*SWEEP, "--csv", "whole.csv")
        before = self.files()
        for command in (
            RUN,
            ("explain", "s.yaml", "--html", "r.html"),
            ("compare", "s.yaml", "s.yaml", "--csv", "r.csv", "--html", "r.html"),
            ("plan", "s.yaml", "--out", "best.yaml", "--html", "r.html"),
            ("merge", "whole.csv", "--csv", "r.csv", "--html", "r.html"),
            ("lab", "--print", "1"),
        ):
            with self.subTest(command=command[0]):
                # The smaller of two files fits.
                out, err = self.finish(*command, status=1, preexec_fn=limit_files_to(9000))
                self.assertIn("could not be written: File too large", err)
                self.assertEqual((out, self.files()), ("", before))

    def test_one_full_device_holds_back_the_other_files(self) -> None:
        self.full_device()
        before = self.files()
        _, err = self.finish(*RUN, "--csv", "/dev/full", status=1)
        self.assertIn("No space left", err)
        self.assertEqual(self.files(), before)

    def test_a_mistake_found_after_the_run_changes_nothing(self) -> None:
        before = self.files()
        out, _ = self.finish("run", "s.yaml", "--csv", "r.csv", "--set", "expect.no=1", status=2)
        self.assertEqual((out, self.files()), ("", before))


class Streams(InFolder):
    def assert_files_are_new(self) -> None:
        self.assertIn("</html>", self.read("r.html"))
        self.assertTrue(self.read("r.dot").endswith("}\n"))
        self.assertEqual(list(self.folder.glob(".*")), [])

    def test_a_closed_pipe_ends_it_quietly_after_its_files(self) -> None:
        _, err = self.finish(*RUN, status=-signal.SIGPIPE, stdout=self.closed_pipe())
        self.assertEqual(err, "")
        self.assert_files_are_new()

    def test_a_closed_standard_output_is_a_fault(self) -> None:
        _, err = self.finish(*RUN, status=1, preexec_fn=lambda: os.close(1))
        self.assertIn("standard output could not be written", err)
        self.assert_files_are_new()

    def test_a_full_standard_output_is_a_fault(self) -> None:
        for command in (RUN, ("--help",), ("catalog",), ("lab", "--port", "0")):
            _, err = self.finish(*command, status=1, stdout=self.full_device())
            self.assertIn("No space left", err)
        self.assertEqual(os.listdir(self.folder / "tmp"), [])

    def test_a_lost_warning_costs_no_result_but_shows_in_the_status(self) -> None:
        warns = (*SWEEP, "--set", "expect.fits=true", "--json")
        whole, err = self.finish(*warns)
        self.assertIn("does not check `expect`", err)
        for stream, status in ((self.closed_pipe(), -signal.SIGPIPE), (self.full_device(), 1)):
            self.assertEqual(self.finish(*warns, status=status, stderr=stream)[0], whole)
        self.finish("run", "missing.yaml", status=2, stderr=self.closed_pipe())

    def test_messages_never_land_in_a_file_that_took_a_closed_streams_number(self) -> None:
        self.finish(*SWEEP, "--csv", "whole.csv")
        self.write("cut.csv", "".join(self.read("whole.csv").splitlines(keepends=True)[:3]))
        self.finish(*SWEEP, "--csv", "cut.csv", preexec_fn=lambda: os.close(2))
        self.assertEqual(self.read("cut.csv"), self.read("whole.csv"))

    def test_dev_stdout_is_written_through(self) -> None:
        with (self.folder / "r.dot").open("a") as log:
            self.finish("run", "s.yaml", "--graph", "/dev/stdout", stdout=log)
        self.assertTrue(self.read("r.dot").startswith(OLD + "digraph"))
        self.assertIn("Where the time goes", self.read("r.dot"))


class Sweeps(InFolder):
    def setUp(self) -> None:
        super().setUp()
        self.finish(*SWEEP, "--csv", "whole.csv")
        self.whole = self.read("whole.csv")

    def test_it_goes_on_after_a_full_disk(self) -> None:
        for name, growing in (("new.csv", "new.csv"), ("r.csv", "r.csv.partial")):
            with self.subTest(name=name):
                half = limit_files_to(len(self.whole) // 2)
                self.finish(*SWEEP, "--csv", name, status=1, preexec_fn=half)
                kept = self.read(growing)
                self.assertTrue(kept.endswith("\n") and self.whole.startswith(kept))
                self.assertEqual(self.read("r.csv"), OLD)
                self.assertIn("resuming", self.finish(*SWEEP, "--csv", name)[1])
                self.assertEqual(self.read(name), self.whole)
                self.assertEqual(list(self.folder.glob("*.partial")), [])

    def test_a_signal_keeps_the_old_file_and_the_new_rows(self) -> None:
        (self.folder / "r.csv").chmod(0o600)
        process = self.start(*SWEEP, "--csv", "r.csv", "--html", "pipe")
        while not (partial := self.folder / "r.csv.partial").exists() or (
            partial.stat().st_size < len(self.whole)
        ):
            self.assertIsNone(process.poll())  # it cannot end, as nobody reads the page
            os.sched_yield()
        self.assertIn("another sweep", self.finish(*SWEEP, "--csv", "r.csv", status=2)[1])
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(PATIENCE), -signal.SIGINT)
        self.assertEqual(self.read("r.csv"), OLD)
        self.assertEqual(stat.S_IMODE(partial.stat().st_mode), 0o600)
        self.assertIn("12 of the 12 rows", self.finish(*SWEEP, "--csv", "r.csv")[1])
        self.assertEqual(self.read("r.csv"), self.whole)


class Inputs(InFolder):
    def test_no_output_replaces_an_input_or_another_output(self) -> None:
        self.write("gpu.txt", "base: h100-sxm")
        self.write("c.json", json.dumps({"node": {"accelerator": "./gpu.txt", "accelerators": 1}}))
        self.write("base.txt", SERVICE)
        self.write("top.yaml", "base: ./base.txt")
        self.write("p.partial", SERVICE)
        (self.folder / "hard").hardlink_to(self.folder / "s.yaml")
        (self.folder / "soft").symlink_to("new.txt")
        self.finish(*SWEEP, "--csv", "whole.csv")
        before = self.files()
        for command in (
            ("run", "s.yaml", "--graph", "hard"),
            ("run", "top.yaml", "--graph", "base.txt"),
            ("run", "top.yaml", "--csv", "base.txt"),
            ("run", "s.yaml", "--set", "base=./base.txt", "--timeline", "base.txt"),
            ("run", "s.yaml", "--set", "cluster=c.json", "--html", "gpu.txt"),
            ("run", "s.yaml", "--graph", "soft", "--csv", "tmp/../new.txt"),
            ("run", "-", "--graph", "base.txt"),
            ("run", "s.yaml", "--html", "r.html"),
            ("compare", "top.yaml", "s.yaml", "--csv", "base.txt"),
            ("plan", "top.yaml", "--out", "base.txt"),
            ("sweep", "p.partial", "--vary", "seed=1,2", "--csv", "p"),
            (*SWEEP, "--csv", "r.csv", "--html", "r.csv.partial"),
            ("merge", "whole.csv", "--csv", "whole.csv"),
            ("calibrate", "--cluster", "c.json", "--out", "p.yaml", "--cluster-out", "c.json"),
            ("calibrate", "--job", "top.yaml", "--out", "p.yaml", "--cluster-out", "base.txt"),
            ("fit", "kernels", "r.csv", "--folds", "2", "--errors", "r.csv"),
        ):
            with (
                self.subTest(command=command),
                (self.folder / "base.txt").open() as scenario,
                (self.folder / "r.html").open("a") as log,
            ):
                _, err = self.finish(*command, status=2, stdin=scenario, stdout=log)
                self.assertIn("name another file", err)
                self.assertEqual(self.files(), before)

    def test_a_replay_says_that_it_reads_no_pipe(self) -> None:
        replay = "workload={kind: replay, trace: pipe}"
        self.assertIn("from a pipe", self.finish("run", "s.yaml", "--set", replay, status=2)[1])


class Children(InFolder):
    def beside_probe(self, script: str) -> str:
        """A copy of the program, with a shell script for its GPU probe."""
        self.write("roofcast-probe", "#!/bin/sh\n" + script)
        (self.folder / "roofcast-probe").chmod(0o755)
        return str(shutil.copy(PROGRAM, self.folder))

    def test_a_probe_ends_with_calibrate(self) -> None:
        program = self.beside_probe("echo $$; exec sleep 600")
        process = self.start("calibrate", "--out", "p.yaml", program=program)
        assert process.stderr
        probe = int(process.stderr.readline())
        process.send_signal(signal.SIGTERM)
        self.assertEqual(process.wait(PATIENCE), -signal.SIGTERM)
        self.assertRaises(ProcessLookupError, os.kill, probe, 0)

    def test_an_earlier_report_does_not_pass_for_that_of_a_probe_that_failed(self) -> None:
        self.write("p.probe.json", "{}")
        program = self.beside_probe("exit 1")
        _, err = self.finish("calibrate", "--out", "p.yaml", status=1, program=program)
        self.assertIn("measured nothing", err)

    def test_the_lab_leaves_no_folder(self) -> None:
        for each in ENDINGS:
            with self.subTest(signal=each):
                server = self.start("lab", "--port", "0")
                assert server.stdout
                self.assertIn("The lab is at", server.stdout.readline())
                grader = self.start("lab", "--grade", "1", "pipe")
                with (self.folder / "pipe").open("w"):
                    self.assertEqual(len(os.listdir(self.folder / "tmp")), 2)
                    for process, status in ((server, 0), (grader, -each)):
                        process.send_signal(each)
                        self.assertEqual(process.wait(PATIENCE), status)
                self.assertEqual(os.listdir(self.folder / "tmp"), [])


FORMULAS = ("=1+1", "+A1", "-A1", "@SUM(1)", "  =1", "\t=1", "\r=1", "\n=1", "\u00a0=1", "\uff1d1")
AWKWARD = 'it\'s "$(touch x)" `touch x` \\ ; & <b> \x1b[2J \x9b \u202e \u65e5'


class Text(InFolder):
    def rows(self, name: str) -> list[dict[str, str]]:
        """The CSV's rows, once no cell of it has proved to be a formula."""
        with (self.folder / name).open(encoding="utf-8", newline="") as file:
            rows = list(csv.reader(file))
        for row in rows:
            self.assertEqual(len(row), len(rows[0]))
            for cell in row:
                if cell.strip().startswith(("=", "+", "-", "@", "\uff1d")):
                    float(cell)
                self.assertFalse(cell.startswith(("\t", "\r")))
        return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]

    def test_a_sweep_keeps_text_and_numbers_through_shards(self) -> None:
        names = ",".join(json.dumps(name) for name in FORMULAS)
        sweep = ("sweep", "s.yaml", "--vary", f"name={names},-A2", "--vary", "x-a=-2.5,-5 ms")
        whole, _ = self.finish(*sweep, "--json", "--csv", "whole.csv")
        rows = self.rows("whole.csv")
        self.assertEqual([row["x-a"] for row in rows[:2]], ["-2.5", "'-5 ms"])
        self.assertEqual(rows[-1]["name"], "'-A2")
        for shard in "12":
            self.finish(*sweep, "--shard", f"{shard}/2", "--csv", shard)
        self.assertEqual(self.finish("merge", "1", "2", "--json", "--csv", "r.csv")[0], whole)
        self.assertEqual(self.read("r.csv"), self.read("whole.csv"))

    def test_a_merge_passes_on_no_formula_of_an_edited_shard(self) -> None:
        self.finish(*SWEEP, "--csv", "whole.csv")
        edited = self.read("whole.csv").replace("bottleneck", "=A1").replace("seed", "@A1")
        self.write("edited.csv", edited.replace(",12,s", ",12,=s").replace(",ok,,", ",ok,+A1,"))
        self.finish("merge", "edited.csv", "--csv", "r.csv")
        self.assertEqual(self.rows("r.csv")[0]["reason"], "'+A1")

    def test_offers_jobs_and_pools(self) -> None:
        offers = [f"={index}.yaml" for index in range(len(FORMULAS))]
        for offer, name in zip(offers, FORMULAS, strict=True):
            self.write(offer, f"name: {json.dumps(name)}\n{SERVICE}")
        self.finish("compare", *offers, "--csv", "r.csv")
        self.assertEqual(self.rows("r.csv")[0]["offer"], "'=1+1")

        wait = {"kind": "graph", "tasks": [{"op": "wait", "duration": "1 s"}]}
        pool = {"name": "=pool", "nodes": 1, "node": {"accelerator": "h100-sxm"}}
        jobs = [{"name": name, "nodes": 1, "workload": wait} for name in FORMULAS]
        scenario = {"cluster": {"pools": [pool]}, "workload": {"kind": "jobs", "jobs": jobs}}
        self.write("jobs.json", json.dumps(scenario))
        self.finish("run", "jobs.json", "--csv", "r.csv")
        first = self.rows("r.csv")[0]
        self.assertEqual((first["job"], first["pool"]), ("'=1+1", "'=pool"))

    def test_no_control_code_reaches_a_terminal_a_drawing_or_a_timeline(self) -> None:
        task = {"id": AWKWARD + "\u65e5" * 9000, "op": "compute", "flops": "1 TFLOP"}
        cluster = {"node": {"accelerator": "h100-sxm", "accelerators": 1}}
        workload = {"kind": "graph", "tasks": [task]}
        self.write("a.json", json.dumps({"name": AWKWARD, "cluster": cluster, "workload": workload}))
        texts = [
            *self.finish("run", "a.json", "--graph", "r.dot", "--timeline", "t.json"),
            *self.finish("run", "a.json", "--json"),
            *self.finish("explain", "a.json"),
            *self.finish("compare", "a.json", "a.json"),
            *self.finish("sweep", "a.json", "--vary", "name=\u202ea,b"),
            *self.finish("run", AWKWARD, status=2),
            *self.finish("run", "a.json", "--" + AWKWARD, status=2),
            *self.finish("catalog", AWKWARD, status=2),
            self.read("t.json"),
        ]
        for text in texts:
            self.assertNotRegex(text, "[\x1b\x9b\u202e]")
        self.assertEqual(json.loads(self.read("t.json"))["otherData"]["scenario"], AWKWARD)
        self.assertIn(r"""it's \"$(touch x)\" `touch x` \\ ; &amp; <b>  [2J""", self.read("r.dot"))
        self.assertLess(len(self.read("r.dot")), 16384)  # the longest string that Graphviz takes

    def test_printed_settings_paste_into_a_shell(self) -> None:
        name = json.dumps(AWKWARD.split("\x1b")[0] + "!! * ~")
        plan = ("plan", "s.yaml", "--vary", f"name={name}")
        settings = json.loads(self.finish(*plan, "--json")[0])["plans"][0]["set"]
        line = next(line for line in self.finish(*plan)[0].splitlines() if "--set " in line)
        words, _ = self.finish("-c", f"printf '%s\\n' {line}", program="sh")
        self.assertIn("touch", line)
        self.assertEqual(words.splitlines()[1::2], settings)


if __name__ == "__main__":
    unittest.main()
