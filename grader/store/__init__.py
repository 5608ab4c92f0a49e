"""The assignment's database, and the folder around it."""
