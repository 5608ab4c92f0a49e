"""The rules of a class: issuing, intake, matching, scoring and review."""
