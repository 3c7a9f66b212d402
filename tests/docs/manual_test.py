"""Runs the commands, scenarios and programs that the manual shows, and follows its links."""

import importlib.util
import re
import shlex
import shutil
import sys
import tempfile
import unittest
from pathlib import Path

from pages import ROOT, Block, Page, all_pages
from workspace import Workspace

# Commands that build or install, with the script that does run them.
RUN_ELSEWHERE = {
    "cmake": "scripts/check-install",
    "cpack": "scripts/check-install",
    "scripts/build": "scripts/test",
    "scripts/build-probe": ".ci/run",
    "scripts/setup": "scripts/check-install",
    "scripts/test": ".ci/run",
}
# These time things for minutes, so only their options are checked.
NOT_RUN = ("scripts/benchmark", "scripts/time-pytorch")
# Other people's programs that a pipeline of the manual ends in.
OPTIONAL_PROGRAMS = ("jq", "dot")
# Dask's own default would listen on every interface.
ON_LOOPBACK = """
import distributed, functools
distributed.Client = functools.partial(
    distributed.Client, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None,
    worker_dashboard_address="127.0.0.1:0",
    scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"})
"""


def expected_status(command: str) -> int:
    stated = re.search(r"# .*exits with (\d)$", command)
    return int(stated[1]) if stated else 0


def array_tasks(block: Block) -> list[str]:
    """What Slurm would set for each task of a batch script."""
    array = re.search(r"^#SBATCH --array=1-(\d+)", block.text, re.MULTILINE)
    if not array:
        return [""]
    return [
        f"export SLURM_ARRAY_TASK_ID={task + 1} SLURM_ARRAY_TASK_COUNT={array[1]}\n"
        for task in range(int(array[1]))
    ]


class Manual(unittest.TestCase):
    def workspace(self) -> Workspace:
        folder = tempfile.TemporaryDirectory(prefix="roofcast-manual-")
        self.addCleanup(folder.cleanup)
        return Workspace(Path(folder.name))

    def check_command(self, workspace: Workspace, command: str, before: str = "") -> None:
        words = shlex.split(command, comments=True)
        options = [word for word in words if word.startswith("--")]
        if words[0] in RUN_ELSEWHERE:
            for word in (words[0], *options):
                self.assertIn(word, (ROOT / RUN_ELSEWHERE[words[0]]).read_text())
            return
        if words[0] in NOT_RUN:
            for option in options:
                self.assertIn(f'"{option}"', (ROOT / words[0]).read_text())
            return
        for program in OPTIONAL_PROGRAMS:
            if program in words and not shutil.which(program):
                self.skipTest(f"{program} is not installed")
        done = workspace.shell(before + command)
        self.assertEqual(done.returncode, expected_status(command), done.stderr)

    def check_block(self, workspace: Workspace, block: Block) -> None:
        for before in array_tasks(block):
            for command in block.commands():
                with self.subTest(command=command):
                    self.check_command(workspace, command, before)
                if command.startswith("cd "):
                    before += command + "\n"

    def test_commands_work_in_the_order_of_their_page(self) -> None:
        for page in all_pages():
            blocks = page.blocks("sh")
            workspace = self.workspace() if blocks else None
            for block in blocks:
                with self.subTest(page=page.name):
                    self.check_block(workspace, block)

    def test_commands_in_the_comments_of_scenarios_work(self) -> None:
        workspace = self.workspace()
        blocks = [block for page in all_pages() for block in page.blocks("sh")]
        seen = {tuple(shlex.split(line, comments=True)) for block in blocks for line in block.commands()}
        for file in sorted((ROOT / "scenarios").rglob("*.yaml")):
            text = re.sub(r"\\\n# *", "", file.read_text())
            for command in re.findall(r"^#(?:  +|.*Try: )(roofcast .*)", text, re.MULTILINE):
                if (words := tuple(shlex.split(command, comments=True))) not in seen:
                    seen.add(words)
                    folder = "." if "scenarios/" in command else file.parent.relative_to(ROOT)
                    with self.subTest(file=file.name, command=command):
                        self.check_command(workspace, command, f"cd {folder}\n")

    def test_shown_output_is_what_the_program_prints(self) -> None:
        workspace = self.workspace()
        for page in all_pages():
            for block in page.blocks("console"):
                command, shown = block.text.removeprefix("$ ").split("\n", 1)
                done = workspace.shell(command)
                with self.subTest(page=page.name, command=command):
                    for part in shown.split("...\n"):
                        self.assertIn(part, done.stdout + done.stderr)

    def test_whole_scenarios_run(self) -> None:
        workspace = self.workspace()
        for page in all_pages():
            for block in page.blocks("yaml"):
                if {"cluster", "workload"} <= set(re.findall(r"^(\w+):", block.text, re.MULTILINE)):
                    done = workspace.run("roofcast", "run", "-", text=block.text)
                    with self.subTest(page=page.name, scenario=block.text):
                        self.assertEqual(done.returncode, 0, done.stderr)

    @unittest.skipUnless(
        all(map(importlib.util.find_spec, ("roofcast", "pandas", "distributed"))),
        "needs the Python module, pandas and Dask",
    )
    def test_python_examples_run(self) -> None:
        for page in all_pages():
            program = "".join(block.text for block in page.blocks("python"))
            if "import roofcast" in program:
                done = self.workspace().run(sys.executable, "-", text=ON_LOOPBACK + program)
                with self.subTest(page=page.name):
                    self.assertEqual(done.returncode, 0, done.stderr)

    def test_commands_in_sentences_have_their_options(self) -> None:
        workspace = self.workspace()
        for page in all_pages():
            for span in page.code_spans():
                if named := re.match(r"roofcast ([a-z]+)\b", span):
                    done = workspace.run("roofcast", named[1], "--help")
                    with self.subTest(page=page.name, command=span):
                        self.assertEqual(done.returncode, 0, done.stderr)
                        for option in re.findall(r"--[a-z-]+", span):
                            self.assertIn(option, done.stdout)

    def test_links_lead_somewhere(self) -> None:
        for page in all_pages():
            for link in page.links():
                file, _, anchor = link.partition("#")
                target = page.path.parent / file if file else page.path
                with self.subTest(page=page.name, link=link):
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, Page(target).anchors())

    def test_named_files_exist(self) -> None:
        in_project = re.compile(
            r"(cmake|configs|docs|include|scenarios|schema|scripts|src|tests|validation)/[\w./@-]*"
        )
        for page in all_pages():
            for span in page.code_spans():
                if in_project.fullmatch(span) and not re.search("[A-Z]{4}", span):
                    with self.subTest(page=page.name, path=span):
                        self.assertTrue((ROOT / span).exists())

    def test_the_readme_lists_every_page(self) -> None:
        listed = {link.partition("#")[0] for link in Page(ROOT / "README.md").links()}
        self.assertEqual({f"docs/{path.name}" for path in (ROOT / "docs").glob("*.md")} - listed, set())


if __name__ == "__main__":
    unittest.main()
