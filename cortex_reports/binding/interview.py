"""`bind --interactive`: one question for each table, and for each number outside a table."""

from collections.abc import Callable, Collection
from typing import TypeAlias

from cortex_reports.binding.proposal_text import MOST_CANDIDATES, candidate_lines, headline, table_lines
from cortex_reports.binding.proposals import Choices, Proposal, by_table, taken_together
from cortex_reports.output.findings_text import plural
from cortex_reports.output.terminal import Terminal

Ask: TypeAlias = Callable[[str], str | None]
"""Puts a question, and gives the answer; None if there will be no more."""

_YES, _NO, _EACH, _QUIT = "y", "n", "e", "q"
_IN_FULL = {"": _NO, "yes": _YES, "no": _NO, "each": _EACH, "quit": _QUIT}


def interview(terminal: Terminal, ask: Ask, proposals: list[Proposal]) -> Choices:
    """What was taken before the person quit counts too."""
    interviewer = _Interviewer(terminal, ask)
    for group in by_table(proposals):
        if len(group) > 1:
            interviewer.ask_of_table(group)
        else:
            interviewer.ask_of_number(group[0])
    return interviewer.choices


class _Interviewer:
    def __init__(self, terminal: Terminal, ask: Ask) -> None:
        self._terminal = terminal
        self._ask = ask
        self._has_quit = False
        self.choices: Choices = {}

    def ask_of_table(self, proposals: list[Proposal]) -> None:
        together = taken_together(proposals)
        if self._has_quit or not together:
            return
        self._terminal.say_lines(["", *table_lines(proposals)])
        stale = sum(proposal.verdict.status == "stale" for proposal in together)
        mending = f", and mend {stale}" if stale else ""
        question = f"Bind {plural(len(together), 'number')}{mending}? [y]es, [n]o, [e]ach in turn, [q]uit:"
        answer = self._answer(question, [_EACH])
        if answer == _YES:
            self.choices |= together
        elif answer == _EACH:
            for proposal in proposals:
                self.ask_of_number(proposal)

    def ask_of_number(self, proposal: Proposal) -> None:
        count = min(len(proposal.verdict.candidates), MOST_CANDIDATES)
        if self._has_quit or not count:
            return
        self._terminal.say_lines(["", headline(proposal), *candidate_lines(proposal)])
        others = f" or 2–{count} for another," if count > 1 else ""
        numbers = [str(number) for number in range(1, count + 1)]
        answer = self._answer(f"Take the first? [y]es,{others} [n]o, [q]uit:", numbers)
        if answer == _YES:
            self.choices[proposal] = 0
        elif answer in numbers:
            self.choices[proposal] = numbers.index(answer)

    def _answer(self, question: str, own_answers: Collection[str]) -> str:
        """Asks until the answer is one that was offered."""
        answer = None
        while answer not in (_YES, _NO, _QUIT, *own_answers):
            typed = self._ask(question)
            answer = _QUIT if typed is None else _IN_FULL.get(typed.lower(), typed.lower())
        self._has_quit = answer == _QUIT
        return answer
