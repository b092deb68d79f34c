"""From a profile's name to the system that it stands for."""

import hashlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from cortex_reports.engine.embedders import EmbeddingStage
from cortex_reports.engine.model import System
from cortex_reports.engine.pipeline import Engine, parse_stages
from cortex_reports.engine.profiles import PROFILES
from cortex_reports.engine.search import Stage
from cortex_reports.formats.configuration import ProfileConfig
from cortex_reports.harness.external import CommandSystem, PythonSystem
from cortex_reports.model.errors import UsageError, did_you_mean
from cortex_reports.project.config import ConfigFile

ENGINE = "cortex-reports engine"


class Profile(NamedTuple):
    name: str
    root: Path
    settings: ProfileConfig
    stages: list[Stage]
    """Empty for a system other than the engine."""

    @property
    def system(self) -> str | None:
        return ENGINE if self.stages else self.settings.system

    @property
    def version(self) -> str:
        """Changes with any option that could change a ranking."""
        options = [(type(stage).__name__, stage.model_dump(exclude={"endpoint"})) for stage in self.stages]
        return hashlib.sha256(repr(options or (self.settings.python, self.settings.command)).encode()).hexdigest()[:8]

    @property
    def embeddings(self) -> str | None:
        models = dict.fromkeys(stage.embeddings for stage in self.stages if isinstance(stage, EmbeddingStage))
        return ", ".join(models) or "none" if self.stages else self.settings.embeddings

    @contextmanager
    def start(self) -> Iterator[System]:
        if self.settings.command:
            with closing(CommandSystem(self.settings.command, self.root, self.settings.timeout)) as system:
                yield system
        else:
            yield PythonSystem(self.settings.python, self.root) if self.settings.python else Engine(self.stages)


def find_profile(file: ConfigFile, name: str) -> Profile:
    profiles = {built_in: ProfileConfig(stages=stages) for built_in, stages in PROFILES.items()} | file.config.profiles
    if name not in profiles:
        raise UsageError(
            f"there is no profile `{name}`. {did_you_mean(name, profiles) or 'Use ' + ', '.join(profiles)}"
        )
    settings = profiles[name]
    if sum(map(bool, (settings.stages, settings.python, settings.command))) != 1:
        raise file.error(("profiles", name), "needs exactly one of `stages`, `python` and `command`")
    try:
        return Profile(name, file.root, settings, parse_stages(settings.stages) if settings.stages else [])
    except ValueError as error:
        raise file.error(("profiles", name, "stages"), str(error)) from None
