"""The answers on one straightened page: each box, its ticks and what is written around it."""

from functools import cached_property

import numpy as np

from grader.scan.frames import find_frame
from grader.scan.ink import MM, Area, Pixels, blots, cut, grown, in_pixels, jpeg, smoothed, without_shadows
from grader.scan.model import BoxReading, Original
from grader.scan.surroundings import BlankSheet, moved, page_area, writing_in
from grader.scan.ticks import read_ticks
from grader.scan.writing import BESIDE, EMPTY, LOOK_AROUND, read_box
from grader.sheet_map import MORE, Place

_NEAR = 4 * MM  # above and below a question, writing may still be meant for it
_OVERHANG = 3 * MM // 2  # writing this far out of another box belongs to that one
_LONGEST_TICK = 9 * MM
_BESIDE, _LOWEST_DIGIT = 35 * MM, 2 * MM
_SHORT_CROP = 25 * MM
_ASKEW = "The box was not found where it should be."


class StraightPage:
    def __init__(self, grey: Pixels, original: Original, number: int) -> None:
        self.grey, self.dark, self._number = grey, without_shadows(grey), number
        self._places = places = original.sheet_map.pages[number - 1]
        self._area = page_area(original.sheet_map.size)
        self._blank = BlankSheet(original.blank) if original.blank else None
        boxed = [each for each in places if each.kind != "manual"]
        self._frames = {each.label: find_frame(self.dark, in_pixels(each.box)) for each in boxed}
        shifts = [frame.shift for frame in self._frames.values() if frame]
        self.found, self.lost = len(shifts), len(boxed) - len(shifts)
        self._usual_shift = tuple(int(each) for each in np.median(shifts or [(0, 0)], axis=0))

    def read(self, place: Place, is_anchored: bool) -> tuple[BoxReading, bytes]:
        """With its crop. `is_anchored` says that all four corner codes were found."""
        box, whole = self._shifted(place, in_pixels(place.box)), self._window(place)
        if place.kind == "manual":
            is_empty = not place.label.endswith(MORE) and self._writing_near(place) == []
            return EMPTY if is_empty else BoxReading("", None), self._crop(whole)
        frame = self._frames[place.label]
        if frame is None:
            return BoxReading("", _ASKEW), self._crop(whole)
        reading = read_box(frame.dark, place.kind)
        if place.ticks:
            reading = self._with_ticks(place, reading)
        elif reading == EMPTY and place.label != place.kind:
            reading = BoxReading("", self._doubt_about_empty(place))
        elif not reading.doubt and place.label != place.kind and self._has_writing_beside(place):
            reading = reading._replace(doubt=BESIDE)
        # Boxes look alike, so where one is lost, another may have been taken for its neighbour.
        if self.lost and not reading.doubt and (reading == EMPTY or not is_anchored):
            reading = reading._replace(doubt="The page could not be straightened well.")
        is_wide = place.ticks or (reading.doubt and (not reading.text or reading.doubt in LOOK_AROUND))
        return reading, self._crop(whole if is_wide else grown(box, 4 * MM, 9 * MM // 4))

    @cached_property
    def _outside_boxes(self) -> list[Area] | None:
        """All writing on the page that is in no box. None where there is no sheet to compare with."""
        printed = self._blank.print_on_page(self._number - 1, self._area) if self._blank else None
        boxes = [grown(self._shifted(each, in_pixels(each.box)), _OVERHANG, _OVERHANG) for each in self._places]
        return None if printed is None else writing_in(self.dark, self._area, printed, boxes)

    def has_stray_writing(self) -> bool:
        """Outside every question, as on a cover or at the page's foot. With nothing to compare with, there may be."""
        questions = [grown(self._shifted(each, in_pixels(each.region)), _NEAR, _NEAR) for each in self._places]
        writing = self._outside_boxes
        return writing is None or any(
            _is_tall(blot) and not any(_meets(blot, each) for each in questions) for blot in writing
        )

    def _has_writing_beside(self, place: Place) -> bool:
        """It may be a correction. The question is compared by itself too, since a rewording may have moved it."""
        beside = grown(self._shifted(place, in_pixels(place.box)), _BESIDE, 0)

        def is_in(writing: list[Area] | None) -> bool:
            return sum(_is_tall(blot) and _meets(blot, beside) for blot in writing or ()) > 1

        return is_in(self._outside_boxes) and is_in(self._writing_near(place))

    def _shifted(self, place: Place, area: Area) -> Area:
        frame = self._frames.get(place.label)
        return moved(area, *(frame.shift if frame else self._usual_shift))

    def _window(self, place: Place) -> Area:
        """The question and the margin beside it. The last on a page has all the room below it."""
        left, top, _, bottom = grown(self._shifted(place, in_pixels(place.region)), _NEAR, _NEAR)
        is_last = place is self._places[-1] and place.label != place.kind
        return left, max(top, self._area[1]), self._area[2], self._area[3] if is_last else min(bottom, self._area[3])

    def _crop(self, area: Area) -> bytes:
        """Evenly lit, and without clear paper at its foot."""
        dark = cut(self.dark, area)
        if len(dark) > _SHORT_CROP:
            smooth, faintest = smoothed(dark)
            dark = dark[: max([_SHORT_CROP, *(each[3] + _NEAR for each in blots(smooth > faintest, 12)[1].values())])]
        return jpeg(255 - dark)

    def _writing_near(self, place: Place) -> list[Area] | None:
        """None where there is no sheet to compare with."""
        window, box = self._window(place), self._shifted(place, in_pixels(place.box))
        printed = self._blank.print_around(place.label, box, window) if self._blank else None
        if printed is None:
            return None
        others = [each for each in self._places if each is not place]
        taken = [grown(self._shifted(each, in_pixels(each.box)), _OVERHANG, _OVERHANG) for each in others]
        return writing_in(self.dark, window, printed, taken)

    def _doubt_about_empty(self, place: Place) -> str:
        writing = self._writing_near(place)
        if writing is None:
            return "The box is empty, but the student's sheet is not in sheets/ to compare the page with."
        return "The box is empty, but there is writing near it." if writing else ""

    def _with_ticks(self, place: Place, in_box: BoxReading) -> BoxReading:
        squares = [self._shifted(place, in_pixels(each)) for each in place.ticks]
        ticked, is_clear = read_ticks(self.dark, squares)
        if not ticked:
            doubt = in_box.doubt or ("" if in_box.text else self._doubt_about_empty(place))
            return BoxReading(in_box.text, doubt or ("" if is_clear else "The ticks are unclear."))
        text, writing = "; ".join(place.options[each] for each in ticked), self._writing_near(place)
        if in_box.text:
            return BoxReading(text, "There is writing in the box as well as a tick.")
        if not is_clear or (place.kind == "choice" and len(ticked) > 1):
            return BoxReading(text, "The ticks are unclear.")
        if writing is None or not all(any(_is_of(blot, squares[each]) for each in ticked) for blot in writing):
            return BoxReading(text, "There may be writing beside the ticks.")
        return BoxReading(text, "")


def _is_of(blot: Area, square: Area) -> bool:
    left, top, right, bottom = grown(square, _LONGEST_TICK // 2, _LONGEST_TICK // 2)
    return left <= blot[0] and top <= blot[1] and blot[2] <= right and blot[3] <= bottom


def _is_tall(blot: Area) -> bool:
    return blot[3] - blot[1] >= _LOWEST_DIGIT


def _meets(one: Area, other: Area) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]
