"""A working is a graph of named quantities. The answer, the key, the accepted range, follow-through marks and
named mistakes are all readings of that one graph."""
