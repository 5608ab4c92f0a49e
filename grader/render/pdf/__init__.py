"""All that depends on what WeasyPrint writes, and the writing of PDF files. Importing this package loads nothing."""
