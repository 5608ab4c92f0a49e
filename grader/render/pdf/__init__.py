"""All that depends on what WeasyPrint and pydyf write. Importing this package loads neither."""
