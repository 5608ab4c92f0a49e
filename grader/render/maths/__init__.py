"""LaTeX maths set by TeX's rules from the measures in the maths font, and put into words."""

from grader.render.maths.lines import display_lines, inline_pieces, latex_problem
from grader.render.maths.speech import Speech

__all__ = ["Speech", "display_lines", "inline_pieces", "latex_problem"]
