"""A seeded sample of the faults that nobody chose."""

import random
from collections import Counter

import pytest

from tools.campaigns.mutants import Outcome, Survey

from support import need


@pytest.mark.slow
def test_the_default_check_catches_most_mutants_and_any_that_weakens_a_refusal():
    need("arm-none-eabi-gcc")
    survey = Survey(every_case=True)
    every = list(survey.mutants())
    outcomes = Counter(map(survey.outcome, random.Random(0).sample(every, 25)))
    assert len(every) > 5000 and outcomes[Outcome.CAUGHT] >= 19
    checks = (
        "mk_recommit_var",
        "mk_qdsa_open_key_var",
    )  # Their branches refuse s and keys.
    inverted = [m for m in every if m.function in checks and m.rule == "inverted"]
    assert inverted and {survey.outcome(mutant) for mutant in inverted} == {Outcome.CAUGHT}
