"""The students' pages and the desk: requests and pages around the API. No rules."""
