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
        if self.stages:
            return ENGINE
        return self.settings.system or None

    @property
    def version(self) -> str:
        """Changes with any option that could change a ranking."""
        options = []
        for stage in self.stages:
            options.append((type(stage).__name__, stage.model_dump(exclude={"endpoint"})))
        described = repr(options or (self.settings.python, self.settings.command))
        return hashlib.sha256(described.encode()).hexdigest()[:8]

    @property
    def embeddings(self) -> str | None:
        if not self.stages:
            return self.settings.embeddings or None
        models = [stage.embeddings for stage in self.stages if isinstance(stage, EmbeddingStage)]
        return ", ".join(dict.fromkeys(models)) or "none"

    @contextmanager
    def start(self) -> Iterator[System]:
        settings = self.settings
        if settings.command:
            with closing(CommandSystem(settings.command, self.root, settings.timeout)) as system:
                yield system
        elif settings.python:
            yield PythonSystem(settings.python, self.root)
        else:
            yield Engine(self.stages)


def find_profile(file: ConfigFile, name: str) -> Profile:
    built_in = {known: ProfileConfig(stages=stages) for known, stages in PROFILES.items()}
    profiles = built_in | file.config.profiles
    if name not in profiles:
        advice = did_you_mean(name, profiles) or f"Use {', '.join(profiles)}"
        raise UsageError(f"there is no profile `{name}`. {advice}")

    settings = profiles[name]
    systems = [system for system in (settings.stages, settings.python, settings.command) if system]
    if len(systems) != 1:
        raise file.error(("profiles", name), "needs exactly one of `stages`, `python` and `command`")
    if not settings.stages:
        return Profile(name, file.root, settings, stages=[])
    try:
        stages = parse_stages(settings.stages)
    except ValueError as error:
        raise file.error(("profiles", name, "stages"), str(error)) from None
    return Profile(name, file.root, settings, stages)
