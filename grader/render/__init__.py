"""Pages: sheets, keys and feedback as PDF, and the same content as HTML."""
