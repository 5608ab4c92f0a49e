"""The syntax of a PDF file. Objects are written as they come, so a file for a whole class takes little memory."""

import struct
from collections.abc import Sequence
from itertools import accumulate
from typing import BinaryIO

from grader.render.pdf.objects import Portable, deflated

# An entry of the cross-reference stream: its type, an offset or the number of an object stream, and an index.
_ENTRY = struct.Struct(">BIH")
_IN_FILE, _IN_OBJECT_STREAM = 1, 2
_MOST_IN_OBJECT_STREAM = 2000


class PdfWriter:
    def __init__(self, out: BinaryIO) -> None:
        self._out = out
        self._written = out.write(b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n")
        self._entries = bytearray(_ENTRY.pack(0, 0, 65535))
        self._references: dict[str, bytes] = {}

    def reserve(self, count: int = 1) -> int:
        """The first of so many numbers in a row, for objects that are yet to be put."""
        first = len(self._entries) // _ENTRY.size
        self._entries += bytes(count * _ENTRY.size)
        return first

    def put(self, number: int, source: bytes, stream: bytes | None = None) -> None:
        _ENTRY.pack_into(self._entries, number * _ENTRY.size, _IN_FILE, self._written, 0)
        body = source if stream is None else b"%b\nstream\n%b\nendstream" % (source, stream)
        self._written += self._out.write(b"%d 0 obj\n%b\nendobj\n" % (number, body))

    def put_deflated(self, number: int, stream: bytes, entries: str = "") -> None:
        self.put(number, f"<<{entries}/Filter/FlateDecode/Length {len(stream)}>>".encode(), stream)

    def put_many(self, first: int, sources: Sequence[str]) -> None:
        """Small objects in ASCII, numbered from `first` and compressed together."""
        for start in range(0, len(sources), _MOST_IN_OBJECT_STREAM):
            batch, container = sources[start : start + _MOST_IN_OBJECT_STREAM], self.reserve()
            numbers = range(first + start, first + start + len(batch))
            offsets = accumulate((len(source) + 1 for source in batch), initial=0)
            index = "".join([f"{number} {offset} " for number, offset in zip(numbers, offsets, strict=False)])
            entries = b"".join([_ENTRY.pack(_IN_OBJECT_STREAM, container, place) for place in range(len(batch))])
            self._entries[numbers.start * _ENTRY.size : numbers.stop * _ENTRY.size] = entries
            stream = deflated((index + "\n".join(batch)).encode("ascii"))
            self.put_deflated(container, stream, f"/Type/ObjStm/N {len(batch)}/First {len(index)}")

    def add(self, source: str, stream: bytes | None = None) -> int:
        number = self.reserve()
        self.put(number, source.encode(), stream)
        return number

    def reference(self, item: Portable) -> str:
        """Puts the object and its children, unless an equal one is there already."""
        return self._reference(item).decode()

    def _reference(self, item: Portable) -> bytes:
        if item.digest not in self._references:
            references = [*map(self._reference, item.children), b""]
            number = self.reserve()
            source = b"".join(piece + reference for piece, reference in zip(item.pieces, references, strict=True))
            self.put(number, source, item.stream)
            self._references[item.digest] = b"%d 0 R" % number
        return self._references[item.digest]

    def finish(self, catalog: int, information: int) -> None:
        number, start = self.reserve(), self._written
        _ENTRY.pack_into(self._entries, number * _ENTRY.size, _IN_FILE, start, 0)
        entries = f"/Type/XRef/W[1 4 2]/Size {number + 1}/Root {catalog} 0 R/Info {information} 0 R"
        self.put_deflated(number, deflated(bytes(self._entries)), entries)
        self._out.write(b"startxref\n%d\n%%%%EOF\n" % start)
