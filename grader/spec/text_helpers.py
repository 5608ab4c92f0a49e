"""The table of a text's helpers, and a check of how they are called that needs no data."""

import inspect
from collections.abc import Callable, Sequence

from grader.content import Block
from grader.spec import text_fits, text_plots, text_tables
from grader.spec.template import Template, TemplateError
from grader.spec.text_grammar import BLOCKS, CELLS_OF_FITS, Keyword
from grader.working.graph import Working

HELPERS: dict[str, Callable[..., Sequence[Block] | str]] = {
    "table": text_tables.table,
    "crosstab": text_tables.crosstab,
    "file": text_tables.file,
    "summary": text_fits.summary,
    "anova": text_fits.anova,
    "scatter": text_plots.scatter,
    "histogram": text_plots.histogram,
    "boxplot": text_plots.boxplot,
    "barplot": text_plots.barplot,
    "qqplot": text_plots.qqplot,
    "residualplot": text_plots.residualplot,
}


def check_helpers(template: Template, working: Working) -> None:
    for call, line in template.helper_calls:
        named = {each.name: each for each in call.arguments if isinstance(each, Keyword)}
        unnamed = [each for each in call.arguments if not isinstance(each, Keyword)]
        try:
            inspect.signature(HELPERS[call.function]).bind("the context", *unnamed, **named)
        except TypeError:
            message = f"{call.function} does not take these arguments. Write it as in {BLOCKS[call.function]}"
            raise TemplateError(message, line) from None
        if call.function in CELLS_OF_FITS and (fault := text_fits.fault_in(call.function, template.blanks, working)):
            raise TemplateError(fault, line)
