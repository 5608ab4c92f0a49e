"""LaTeX maths set by TeX's rules from the measures in the maths font."""

from grader.render.maths.lines import display_lines, inline_pieces, latex_problem

__all__ = ["display_lines", "inline_pieces", "latex_problem"]
