"""Every import counts here, also one inside a function or under TYPE_CHECKING."""

import ast
from graphlib import TopologicalSorter

from tests.support import ROOT

LAYERS = [
    ["cli"],
    ["web"],
    ["api"],
    ["course"],
    ["documents"],
    ["render", "exchange", "scan", "store"],
    ["marking"],
    ["spec"],
    ["solvers"],
    ["working"],
    ["formula"],
]
DEPTH = {package: place for place, layer in enumerate(LAYERS) for package in layer}
FILES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (ROOT / "grader").rglob("*.py")
}


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            names = [f"{node.module}.{each.name}" for each in node.names]
            yield from (name if name in FILES else node.module for name in names)


IMPORTS = {module: set(imported_by(path)) for module, path in FILES.items()}


def depth(module):
    """The package itself stands for `api`. The small modules beside the layers lie below them all."""
    package = {"grader": "api", "grader.__main__": "cli"}.get(module) or module.split(".")[1]
    return DEPTH.get(package, len(LAYERS))


def test_imports_point_down():
    pairs = [(module, other) for module, others in IMPORTS.items() for other in others & FILES.keys()]
    assert [pair for pair in pairs if depth(pair[1]) < depth(pair[0])] == []


# Each of these names a type, for annotations only, whose own file imports it.
MUTUAL_TYPES = {
    "grader.formula.tree": {"grader.formula.evaluate"},
    "grader.solvers.estimation.search": {"grader.solvers.estimation.method"},
    "grader.working.graph": {"grader.working.display", "grader.working.evaluation"},
}


def test_no_files_form_a_circle():
    graph = {module: (others & FILES.keys()) - MUTUAL_TYPES.get(module, set()) for module, others in IMPORTS.items()}
    assert len(list(TopologicalSorter(graph).static_order())) == len(FILES)


def test_one_package_knows_what_weasyprint_and_pydyf_write():
    users = {
        module
        for module, others in IMPORTS.items()
        if any(other.split(".")[0] in ("weasyprint", "pydyf") for other in others)
    }
    # This one only tries the import, to learn whether Pango is there.
    assert {module for module in users if not module.startswith("grader.render.pdf.")} == {"grader.render.pango"}
