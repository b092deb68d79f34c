"""Legacy results: answers scored by token overlap, with no identity."""

from cortex_reports.formats.base import Count, FileModel, Key, Model, Positive, Proportion, Text


class Detail(Model):
    id: str
    type: str
    query: str
    expected: str
    got: str
    score: Proportion
    correct: bool


class LegacyResults(FileModel):
    schema_name = "legacy-results"

    benchmark: Text
    overall_accuracy: Proportion
    by_type: dict[Key, Proportion]
    total_questions: Positive
    correct: Count
    details: list[Detail] | None = None
