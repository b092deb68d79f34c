"""Whether a negation applies to one word."""

from cortex_reports.language.sentences import Sentence


def is_denied(sentence: Sentence, index: int) -> bool:
    """As "drop" is in "did not drop", and "under" in "never falls under".

    It must be the word's own verb that is denied, which in "queries that are not cached take under 5 ms" it is not.
    """
    lexicon = sentence.lexicon
    if lexicon.pattern("no_denial").precedes(sentence.plain, index):
        return False
    if lexicon.pattern("denial").precedes(sentence.plain, index):
        return True
    # "No query exceeds": here the word is the verb.
    subject_start = lexicon.pattern("denied_subject").start_before(sentence.plain, index)
    opens_clause = subject_start == sentence.clause_at(index).start
    word = sentence.plain[index]
    return opens_clause and word in lexicon["finite_verb"] and word not in lexicon["gerund"]
