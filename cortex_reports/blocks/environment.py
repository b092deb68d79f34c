"""The Jinja environment: sandboxed, strict, and escaping every value for Markdown."""

import re
import tomllib
import traceback
from functools import cache, partial
from typing import Any

from jinja2 import FileSystemLoader, StrictUndefined, TemplateNotFound, TemplateSyntaxError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from cortex_reports.blocks import views
from cortex_reports.blocks.charts import Charts
from cortex_reports.blocks.figures import Figures
from cortex_reports.blocks.overview import overview
from cortex_reports.docs.markup import markdown
from cortex_reports.docs.model import Escaped
from cortex_reports.evidence.change import interval_of
from cortex_reports.evidence.ledger import entries
from cortex_reports.files.resources import resource_folder
from cortex_reports.model.errors import UsageError
from cortex_reports.model.rules import RULES
from cortex_reports.model.run import Run
from cortex_reports.model.text import Phrase
from cortex_reports.project.project import Project
from cortex_reports.project.selectors import full_reference, headline_of

SUFFIX = ".md.j2"


@cache
def messages(language: str) -> dict[str, str]:
    file = resource_folder("templates") / "messages" / f"{language}.toml"
    return tomllib.loads(file.read_text(encoding="utf-8")) if file.exists() else {}


class Templates:
    def __init__(self, project: Project, language: str) -> None:
        self._project = project
        self._messages = messages(language)
        self._environment = ImmutableSandboxedEnvironment(
            loader=FileSystemLoader(self._folders(), encoding="utf-8-sig"),
            undefined=StrictUndefined,
            finalize=self.text,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        markup = markdown()
        self._environment.filters.update(
            code=markup.code, quoted=markup.quoted, address=markup.address, markdown=Escaped, listed=self._listed
        )
        fmt = Figures(language)
        self._environment.globals.update(
            t=self.translate,
            language=language,
            fmt=fmt,
            charts=Charts(fmt),
            overview=partial(overview, assess=project.assessor.assess, fmt=fmt),
            rules=list(RULES.values()),
            views=views,
            assess=project.assessor.assess,
            interval_of=interval_of,
            headline_of=headline_of,
            reference=full_reference,
            waivers=self._waivers,
            ledger=lambda run: list(entries(run, project.runs)),
        )

    def _folders(self) -> list[str]:
        folders = [resource_folder("templates")]
        if name := self._project.config.templates:
            if not (self._project.root / name).is_dir():
                raise self._project.config_file.error(("templates",), f"names {name}, which is not a folder")
            folders.insert(0, self._project.root / name)
        return list(map(str, folders))

    def _waivers(self, run: Run) -> list[tuple[str, str]]:
        tables = (self._project.config.artifacts[alias] for alias in self._project.aliases_of(run.path))
        return [waiver for table in tables for waiver in table.allow.items()]

    def text(self, value: object) -> Escaped:
        """Any value as Markdown: a phrase is translated, and the rest is escaped."""
        if isinstance(value, Phrase):
            return self.translate(value.template, **value.values)
        return self._listed(value) if isinstance(value, list | tuple) else markdown().escape(value)

    def _listed(self, values: Any, separator: str = ", ") -> Escaped:
        return Escaped(separator.join(map(self.text, values)))

    def translate(self, template: str, /, **values: object) -> Escaped:
        if isinstance(template, Phrase):
            return self.text(template)
        translated = self._messages.get(template, template)
        # Not str.format, which would let a template reach attributes past the sandbox.
        return Escaped(re.sub(r"\{(\w+)\}", lambda name: self.text(values[name[1]]), translated))

    def block_names(self) -> list[str]:
        names = (name.removeprefix("blocks/") for name in self._environment.list_templates())
        return sorted({name.removesuffix(SUFFIX) for name in names if name.endswith(SUFFIX) and "/" not in name})

    def render_block(self, name: str, **context: object) -> str:
        return self.render(f"{name}{SUFFIX}", f"blocks/{name}{SUFFIX}", **context)

    def render(self, *names: str, **context: object) -> str:
        try:
            return self._environment.select_template(names).render(context).strip()
        except TemplateSyntaxError as error:
            raise UsageError(f"{error.filename}:{error.lineno}: {error.message}") from None
        except TemplateNotFound as error:
            raise UsageError(f"no template is named {error.name}") from None
        # A user's template can fail in any way.
        except Exception as error:
            frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename.endswith(".j2")]
            place = f"{frames[-1].filename}:{frames[-1].lineno}" if frames else names[0]
            raise UsageError(f"{place}: {error}") from None
