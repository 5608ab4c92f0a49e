"""PDF objects that belong to no file, so that they can be kept, compared and put into many."""

import hashlib
import re
import zlib
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

# Braces too, since a typeset paper's objects are filled in with str.format.
_NEEDS_ENCODING = re.compile(r"[^ -~]|[\\(){}]")


@dataclass(frozen=True, slots=True, weakref_slot=True)
class Portable:
    """Its source is `pieces`, with a reference to a child between each two."""

    digest: str
    pieces: tuple[bytes, ...] = field(compare=False)
    children: tuple["Portable", ...] = field(compare=False)
    stream: bytes | None = field(compare=False)


Resource = tuple[str, str, Portable]  # kind, name, object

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


def deflated(content: bytes) -> bytes:
    return zlib.compress(content, 1)


def compressed(content: bytes, *entries: str | bytes | Portable) -> Portable:
    packed = deflated(content)
    return portable("<<", *entries, f" /Filter /FlateDecode /Length {len(packed)}>>", stream=packed)


def text_string(text: str) -> str:
    if _NEEDS_ENCODING.search(text):
        return f"<feff{text.encode('utf-16-be', 'replace').hex()}>"
    return f"({text})"
