"""`use`: a problem taken from the shipped sets or from another file, with some of its keys overridden."""

from grader.errors import GraderError
from grader.formula.kinds import did_you_mean
from grader.solvers import names_a_method
from grader.spec.data import beside
from grader.spec.reading import Files
from grader.spec.source import Items, Map, SpecError, Spot, read_yaml

_MAX_CHAIN = 10
_MERGED_BY_ENTRY = ("data", "define")


class Reuse:
    def __init__(self, files: Files) -> None:
        self._files = files
        self.documents: dict[str, Spot] = {}  # every file that a problem was taken from

    def resolved(self, spot: Spot, depth: int = 0) -> Spot | None:
        own = spot.value
        if isinstance(own, str):
            own = Map(use=own)
            own.places = {"use": spot.place}
            spot = Spot(own, spot.place, spot.field, spot.faults)
        if not isinstance(own, Map) or not isinstance(own.get("use"), str):
            return spot
        try:
            if depth > _MAX_CHAIN:
                raise GraderError("these problems use each other in a circle.")
            base = self.resolved(self._find(spot["use"]), depth + 1)
        except SpecError:
            raise
        except GraderError as error:
            spot["use"].report(str(error))
            return None
        return base and Spot(_merged(base.value, own, _MERGED_BY_ENTRY), spot.place, spot.field, spot.faults)

    def _find(self, use: Spot) -> Spot:
        path, _, wanted = use.value.partition("#")
        if not wanted and not path.endswith((".yaml", ".yml")):
            path, wanted = self._files.shipped_with(path), path
        else:
            path = beside(use, path.strip())
        if path not in self.documents:
            self.documents[path] = read_yaml(self._files.read(path), path, use.faults)
        problems = self.documents[path]["problems"]
        listed = [problems[place] for place in range(len(problems.value))] if isinstance(problems.value, Items) else []
        by_id = {str(each["id"].value or each["use"].value): each for each in listed if isinstance(each.value, Map)}
        wanted = wanted.strip() or (next(iter(by_id)) if len(by_id) == 1 else "")
        if wanted not in by_id:
            advice = did_you_mean(wanted, by_id) or f" Write {path}#id with one of: {', '.join(by_id)}."
            raise GraderError(f"{path} has no problem '{wanted}'.{advice}")
        return by_id[wanted]


def _merged(base: Map, own: Map, by_entry: tuple[str, ...] = ()) -> Map:
    merged = Map(base | own)
    merged.places = base.places | own.places
    # Options alone, such as a level, go with the problem's own model.
    has_model = not isinstance(own.get("solve"), Map) or names_a_method(own["solve"])
    for key in by_entry if has_model else (*by_entry, "solve"):
        if isinstance(base.get(key), Map) and isinstance(own.get(key), Map):
            merged[key] = _merged(base[key], own[key])
    return merged
