"""A scratch copy of the checkout, in which a page's commands run as a reader would type them."""

import os
import shutil
import subprocess
from pathlib import Path

from pages import ROOT, all_pages

HERE = Path(__file__).resolve().parent
# A whole fit takes minutes, so it gets one of so many published runs.
RUNS_FOR_EACH_KEPT = 40


class Workspace:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        for name in ("configs", "scenarios", "validation"):
            shutil.copytree(ROOT / name, folder / name)
        for cases in (folder / "validation").glob("*.jsonl"):
            lines = cases.read_text().splitlines(keepends=True)
            cases.write_text("".join(lines[::RUNS_FOR_EACH_KEPT]))
        # What a reader would bring, made up.
        shutil.copytree(HERE / "files", folder, dirs_exist_ok=True)
        for page in all_pages():
            for block in page.blocks("yaml"):
                if name := block.file_name():
                    (folder / name).write_text(block.text)
        (folder / "build").mkdir()
        for program in ("roofcast", "roofcast-probe"):
            (folder / "build" / program).symlink_to(HERE / "bin" / program)
        (folder / "scripts").mkdir()
        shutil.copy(ROOT / "scripts/check-gpu", folder / "scripts")
        self.environment = os.environ | {
            "PATH": os.pathsep.join([str(HERE / "bin"), os.environ["PATH"]]),
            "HOME": str(folder / "home"),
            "PROBE": str(HERE / "bin/roofcast-probe"),
            "PYTHON": str(HERE / "bin/pytorch"),
            "SLURM_CPUS_PER_TASK": "1",
        }
        (folder / "home").mkdir()

    def run(self, *command: str, text: str = "") -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            command,
            cwd=self.folder,
            env=self.environment,
            input=text,
            capture_output=True,
            text=True,
            check=False,
        )

    def shell(self, script: str) -> subprocess.CompletedProcess[str]:
        return self.run("bash", "-e", "-o", "pipefail", "-c", script)
