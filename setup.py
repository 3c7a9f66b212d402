"""Builds the native module and the program with CMake, for pip. pyproject.toml describes the package."""

import importlib.util
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ROOT = Path(__file__).resolve().parent
# Kept between installs, and apart from build/, which may be configured for another Python.
BUILD = f"build-{sys.implementation.cache_tag}"
ADVICE = "roofcast needs a C++20 compiler, CMake and some libraries: see docs/install.md"


def cmake(*arguments: str) -> None:
    if shutil.which("cmake") is None or subprocess.run(["cmake", *arguments], check=False).returncode != 0:
        raise SystemExit(ADVICE)


def cmake_options() -> list[str]:
    options = [
        "-DCMAKE_INSTALL_LIBDIR=lib",
        "-DROOFCAST_CUDA=OFF",
        "-DROOFCAST_TESTS=OFF",
        "-DROOFCAST_PYTHON_REQUIRED=ON",
        f"-DPython_EXECUTABLE={sys.executable}",
    ]
    if shutil.which("ninja") and not (ROOT / BUILD / "CMakeCache.txt").exists():
        options += ["-G", "Ninja"]
    # Without pip's pybind11, CMake finds the system's.
    if importlib.util.find_spec("pybind11"):
        options.append(f"-Dpybind11_DIR={importlib.import_module('pybind11').get_cmake_dir()}")
    return options + shlex.split(os.environ.get("CMAKE_ARGS", ""))


class BuildWithCMake(build_ext):
    def build_extension(self, ext: Extension) -> None:
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(os.cpu_count() or 1)
        build = str(ROOT / BUILD)
        cmake("-S", str(ROOT), "-B", build, *cmake_options())
        cmake("--build", build, "--parallel", jobs, "--target", "roofcast_python", "roofcast")
        # The package's folder is a prefix of its own, with bin/, lib/ and share/.
        package = Path(self.get_ext_fullpath(ext.name)).resolve().parent
        for folder in ("bin", "lib", "share"):
            shutil.rmtree(package / folder, ignore_errors=True)
        for component in ("python", "program", "editors", "licenses", "bundle"):
            cmake("--install", build, "--strip", "--prefix", str(package), "--component", component)


setup(
    version=re.findall(r"project\(roofcast VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0],
    ext_modules=[Extension("roofcast._native", sources=[])],
    cmdclass={"build_ext": BuildWithCMake},
    options={"build": {"build_base": f"{BUILD}/setuptools"}},
)
