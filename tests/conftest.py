from itertools import count

import pytest
from hypothesis import settings

from tests.smtp_server import smtp  # noqa: F401

settings.register_profile("repeatable", derandomize=True, database=None, deadline=None, max_examples=150)
settings.load_profile("repeatable")


@pytest.fixture(autouse=True)
def repeatable_secrets(monkeypatch):
    """A spec without a seed gives the same data in every run of a test."""
    numbers = count()
    monkeypatch.setattr("grader.course.seeds.new_seed", lambda: f"secret {next(numbers)}")
