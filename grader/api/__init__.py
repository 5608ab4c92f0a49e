"""The operations that the commands offer. This is the only code that joins the other parts."""
