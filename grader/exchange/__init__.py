"""Other systems' files, one module a format. Nothing here knows the spec, the store or marking."""
