"""From YAML to a validated, frozen model, and from that to a student's candidate variants."""
