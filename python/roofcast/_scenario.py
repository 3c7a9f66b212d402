"""A scenario as it is written, with the changes made to it."""

from __future__ import annotations

import dataclasses
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from . import _native
from ._fields import find, preformatted
from ._values import settings_of, yaml_of


@dataclasses.dataclass(frozen=True, repr=False)
class Scenario:
    """Made by `load`. It never changes, can be pickled, and means the same in any working folder.

    It holds its own text; the files that it names are read each time that it is used.
    """

    _text: str
    _name: str
    _folder: str
    _has_lines: bool = True
    _settings: tuple[str, ...] = ()

    def replace(self, *changes: Mapping[str, object] | str) -> Scenario:
        """A copy with other values: ``{"cluster.nodes": 16}``, or ``"cluster.nodes=16"`` as after --set.

        A dict as a value replaces the whole section, and None takes a key away.
        """
        added = (setting for change in changes for setting in settings_of(change))
        changed = dataclasses.replace(self, _settings=(*self._settings, *added))
        changed._check_form()
        return changed

    def check(self) -> list[str]:
        """Read every key and file without simulating. Returns the warnings, or raises InputError."""
        return _native.check(self._source())

    def to_dict(self) -> dict[str, Any]:
        """What is written, with its base scenarios and its changes merged in, and absolute paths."""
        document: dict[str, Any] = json.loads(_native.merged_json(self._source()))
        return document

    def to_yaml(self, folder: str | os.PathLike[str] | None = None) -> str:
        """The same as YAML. With `folder`, its paths are relative, for a file that is kept there."""
        start = "" if folder is None else os.path.abspath(folder)
        return _native.merged_yaml(self._source(), os.fsencode(start))

    def __getitem__(self, key: str) -> Any:  # noqa: ANN401
        """What is written at a dotted path. Defaults and the catalog's values are not."""
        return find(self.to_dict(), key)

    def __repr__(self) -> str:
        return self.to_yaml().rstrip("\n")

    def _repr_html_(self) -> str:
        return preformatted(repr(self))

    def _check_form(self) -> None:
        _native.check_form(self._source())

    def _source(self) -> _native.Source:
        name, folder = os.fsencode(self._name), os.fsencode(self._folder)
        return _native.Source(self._text, name, folder, self._has_lines, self._settings)


ScenarioLike = Scenario | str | os.PathLike[str] | Mapping[str, object]


def _is_yaml(source: str) -> bool:
    return ("\n" in source or ": " in source or source.startswith("{")) and not os.path.exists(source)


def load(source: ScenarioLike, *, folder: str | os.PathLike[str] | None = None) -> Scenario:
    """A scenario from a YAML or JSON file, from such text, or from a dict.

    Relative paths in it start at `folder`: by default the file's, or else today's working folder. Its keys
    are checked when it is used, so it may be completed with `Scenario.replace`.
    """
    if isinstance(source, Scenario):
        return source if folder is None else dataclasses.replace(source, _folder=str(Path(folder).absolute()))
    start = Path()
    if isinstance(source, Mapping):
        text, name = yaml_of(source, "<dict>"), "<dict>"
    elif isinstance(source, str) and _is_yaml(source):
        text, name = source, "<text>"
    elif isinstance(source, str | os.PathLike):
        name = os.path.expanduser(source)
        text, start = _native.read_text(os.fsencode(name)), Path(name).parent
    else:
        raise TypeError(f"a {type(source).__name__} is not a scenario; give a path, YAML text or a dict")
    start = start if folder is None else Path(folder).expanduser()
    scenario = Scenario(text, name, str(start.absolute()), not isinstance(source, Mapping))
    scenario._check_form()
    return scenario
