"""Keys are typed into real shells at a terminal, and a stand-in prints the words that the line then has."""

import os
import pty
import re
import select
import shutil
import subprocess
from pathlib import Path

import pytest

PROGRAM = os.environ["ROOFCAST"]

# Ctrl-A puts this before the line.
GIVEN = '#!/bin/sh\nprintf \'<%s>\' "$@"; echo "=given="\n'
SHELLS = {
    "bash": (["--norc", "-i"], "source <(roofcast completion bash)"),
    "zsh": (["-f", "-i"], "bindkey -e; autoload compinit; compinit -u -D; source <(roofcast completion zsh)"),
    "fish": (["--no-config", "-i"], "set fish_autosuggestion_enabled 0; roofcast completion fish | source"),
}
ODD_NAME = "odd $(touch touched) `touch touched` 'name'.yaml"

# What is typed after `roofcast `, and the words that the line then has.
LINES = [
    ("expl\tx", ["explain", "x"]),
    ("run --js\tx", ["run", "--json", "x"]),
    ("run serv\t", ["run", "service.yaml"]),
    ("run odd\t", ["run", ODD_NAME]),
    ("run --csv=serv\t", ["run", "--csv=service.yaml"]),
    ("validate --configs s\t.", ["validate", "--configs", "site/."]),
    ("init se\t", ["init", "serving"]),
    ("catalog h100-s\t", ["catalog", "h100-sxm"]),
    ("run --set clu\t", ["run", "--set", "cluster"]),
    ("run --set cluster.network.ov\t4", ["run", "--set", "cluster.network.oversubscription=4"]),
    ("run --set cluster.node.accelerator=mi30\tx", ["run", "--set", "cluster.node.accelerator=mi300x", "x"]),
    ("run --set=cluster.base=aws/p5.\t", ["run", "--set=cluster.base=aws/p5.48xlarge"]),
    ("run --set workload.software=vllm@0.9\t", ["run", "--set", "workload.software=vllm@0.9.1"]),
    ("run --set workload.requests.trace=serv\t", ["run", "--set", "workload.requests.trace=service.yaml"]),
    ("run service.yaml --set workload.rep\t2", ["run", "service.yaml", "--set", "workload.replicas=2"]),
    ("sweep --vary workload.sharding=none,fs\t", ["sweep", "--vary", "workload.sharding=none,fsdp"]),
    (
        "run '$(touch touched)' --set 'seed=$(touch touched)' --js\t",
        ["run", "$(touch touched)", "--set", "seed=$(touch touched)", "--json"],
    ),
]


def read_until(terminal: int, end: bytes) -> str:
    shown = b""
    while end not in shown:
        assert select.select([terminal], [], [], 60)[0], shown
        shown += os.read(terminal, 65536)
    return shown.decode()


@pytest.mark.parametrize("shell", SHELLS)
def test_a_shell_completes_commands_options_files_names_and_keys(shell: str, tmp_path: Path) -> None:
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    for folder in ("bin", "site"):
        (tmp_path / folder).mkdir()
    (tmp_path / "bin/roofcast").symlink_to(PROGRAM)
    (tmp_path / "bin/given").write_text(GIVEN)
    (tmp_path / "bin/given").chmod(0o755)
    (tmp_path / "service.yaml").write_text("workload: {kind: serving}")
    (tmp_path / ODD_NAME).write_text("")

    options, set_up = SHELLS[shell]
    terminal, other_end = pty.openpty()
    environment = {
        "PATH": f"{tmp_path}/bin:{os.environ['PATH']}",
        "HOME": str(tmp_path / "site"),
        "TERM": "dumb",
    }
    streams = {"stdin": other_end, "stdout": other_end, "stderr": other_end}
    with subprocess.Popen(
        ["setsid", "-c", shell, *options], cwd=tmp_path, env=environment, **streams
    ) as process:
        try:
            os.write(terminal, f"{set_up}; given\n".encode())
            read_until(terminal, b"=given=")
            for typed, words in LINES:
                os.write(terminal, f"roofcast {typed}\x01given \n".encode())
                printed = re.search(r"<roofcast>(.*)=given=", read_until(terminal, b"=given="))[1]
                assert re.findall("<(.*?)>", printed) == words, typed
        finally:
            process.kill()
            os.close(terminal)
            os.close(other_end)
    assert not list(tmp_path.rglob("touched"))
