"""PDF objects that belong to no file, so that they can be kept, compared and put into many."""

import hashlib
import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

import pikepdf
import pydyf

_REFERENCE = re.compile(rb"(?<= )([0-9]+) 0 R\b")


@dataclass(frozen=True, slots=True, weakref_slot=True)
class Portable:
    """Its source is `pieces`, with a reference to a child between each two."""

    digest: str
    pieces: tuple[bytes, ...] = field(compare=False)
    children: tuple["Portable", ...] = field(compare=False)
    stream: bytes | None = field(compare=False)


# However many remembered layouts hold the same logo, it is in memory once.
_IN_USE: WeakValueDictionary[str, Portable] = WeakValueDictionary()


def portable(*parts: str | bytes | Portable, stream: bytes | None = None) -> Portable:
    pieces = [b""]
    children = []
    for part in parts:
        if isinstance(part, Portable):
            children.append(part)
            pieces.append(b"")
        else:
            pieces[-1] += part.encode() if isinstance(part, str) else part
    digest = hashlib.sha1(b"\0".join(pieces) + "".join(child.digest for child in children).encode())
    digest.update(stream or b"")
    made = Portable(digest.hexdigest(), tuple(pieces), tuple(children), stream)
    return _IN_USE.setdefault(made.digest, made)


def compressed(content: bytes, *entries: str | bytes | Portable) -> Portable:
    packed = zlib.compress(content, 4)
    return portable("<<", *entries, f" /Filter /FlateDecode /Length {len(packed)}>>", stream=packed)


class Exporter:
    """Takes objects out of an open file."""

    def __init__(self, pdf: pikepdf.Pdf) -> None:
        self._pdf = pdf
        self._taken: dict[int, Portable] = {}

    def take(self, item: pikepdf.Object) -> Portable:
        if not isinstance(item, pikepdf.Stream):
            return portable(*self._parts(item.unparse(resolved=True)))
        if "/Filter" in item:
            return portable(*self._parts(item.stream_dict.unparse()), stream=item.read_raw_bytes())
        entries = pikepdf.Dictionary({key: value for key, value in item.items() if key != "/Length"})
        return compressed(item.read_raw_bytes(), *self._parts(entries.unparse()[2:-2]))

    def _parts(self, source: bytes) -> list[bytes | Portable]:
        pieces = _REFERENCE.split(source)
        return [self._numbered(int(piece)) if place % 2 else piece for place, piece in enumerate(pieces)]

    def _numbered(self, number: int) -> Portable:
        if number not in self._taken:
            self._taken[number] = self.take(self._pdf.get_object(number, 0))
        return self._taken[number]


class _Written(pydyf.Object):  # type: ignore[misc]
    def __init__(self, read: Callable[[], bytes], is_stream: bool) -> None:
        super().__init__()
        self._read = read
        self._is_stream = is_stream

    @property
    def data(self) -> bytes:
        return self._read()

    @property
    def compressible(self) -> bool:
        return not self._is_stream


def _in_memory(data: bytes) -> Callable[[], bytes]:
    return lambda: data


class Importer:
    """Puts objects into a file that is being made, equal ones only once."""

    def __init__(self, pdf: pydyf.PDF, keep: Callable[[bytes], Callable[[], bytes]] = _in_memory) -> None:
        self._pdf = pdf
        self._keep = keep
        self._references: dict[str, bytes] = {}

    def reference(self, item: Portable) -> bytes:
        if item.digest not in self._references:
            references = [*map(self.reference, item.children), b""]
            data = b"".join(piece + reference for piece, reference in zip(item.pieces, references, strict=True))
            if item.stream is not None:
                data += b"\nstream\n" + item.stream + b"\nendstream"
            written = _Written(self._keep(data), item.stream is not None)
            self._pdf.add_object(written)
            self._references[item.digest] = written.reference
        return self._references[item.digest]
