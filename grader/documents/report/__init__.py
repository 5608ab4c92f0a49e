"""The class at a glance: statistics of the marks, and the page that shows them."""

from grader.documents.report.page import report

__all__ = ["report"]
