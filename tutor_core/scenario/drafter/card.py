"""Drafting for a small model: a card written one line at a time, each line checked as it comes.

The card is one unfinished answer that keeps growing, so the server reads each part of it only once.
"""

import re
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from tutor_core.language.cefr import level_of
from tutor_core.language.embeddings import similarity
from tutor_core.language.skills import catalogue
from tutor_core.language.topics import new_words, topic_words
from tutor_core.language.words import sentences, word_level
from tutor_core.llm.gateway import Gateway
from tutor_core.llm.prompt import Prompt
from tutor_core.scenario.drafter.job import Commission
from tutor_core.scenario.schema import Scenario
from tutor_core.scenario.validator import draws_out, fact_problem, objective_problem, opener_problem


def write(gateway: Gateway, job: Commission) -> Scenario:
    raise NotImplementedError
