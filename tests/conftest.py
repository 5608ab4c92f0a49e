from hypothesis import settings

from tests.smtp_server import smtp  # noqa: F401

settings.register_profile("repeatable", derandomize=True, database=None, deadline=None, max_examples=150)
settings.load_profile("repeatable")
