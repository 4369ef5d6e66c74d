"""Files as people really save them, and writing that cannot leave half a file."""

import codecs
import os
import re
import stat
from pathlib import Path
from typing import Any

from oddsmith.errors import LimitError, OddsmithError, UnreadableError
from oddsmith.words import suggestion

LARGEST_FILE = 16 * 2**20

PathLike = str | os.PathLike[str]

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


# Unlike pathlib's versions, these never raise, whatever text a user passes as a name.
def expanded(name: PathLike) -> Path:
    return Path(os.path.expanduser(name))  # noqa: PTH111


def exists(name: str) -> bool:
    return bool(name.strip()) and os.path.exists(expanded(name))  # noqa: PTH110


def is_folder(name: str) -> bool:
    return os.path.isdir(expanded(name))  # noqa: PTH112


def is_plain_file(name: str) -> bool:
    """Not a folder, and not a pipe, which can be read only once."""
    return os.path.isfile(expanded(name))  # noqa: PTH113


def home() -> Path:
    """Where saved fights and sweeps live."""
    from platformdirs import user_data_path

    return expanded(os.environ.get("ODDSMITH_HOME") or user_data_path("oddsmith", appauthor=False))


def read_bytes(name: PathLike, largest: int = LARGEST_FILE) -> bytes:
    path = expanded(name)
    try:
        if stat.S_ISDIR(path.stat().st_mode):
            raise UnreadableError(f"{name} is a folder. Name a file in it.")
        with path.open("rb") as file:
            data = file.read(largest + 1)
    except FileNotFoundError:
        beside = os.listdir(path.parent) if path.parent.is_dir() else []  # noqa: PTH208
        near = suggestion(path.name, beside)
        hint = near if "mean" in near else ""
        raise UnreadableError(f"There is no file {name}.{hint}") from None
    except (OSError, ValueError) as error:
        raise UnreadableError(f"{name} cannot be read: {_cause(error)}.") from None
    if len(data) > largest:
        raise LimitError(f"{name} is over the limit of {largest >> 20} MB. Split it up.")
    return data


def decode(data: bytes, name: PathLike) -> str:
    """Text with plain line ends, from UTF-8, UTF-16, UTF-32, Windows-1252 or Mac Roman."""
    text = None
    for encoding in _encodings(data):
        try:
            text = data.decode(encoding)
            break
        except UnicodeError:
            continue
    if text is None or "\0" in text.rstrip("\0"):
        raise UnreadableError(f"{name} is not a text file. Save it as text, CSV or xlsx.")
    text = re.sub(r"\r+\n|[\r\x85\u2028\u2029]", "\n", text.rstrip("\0\x1a").lstrip("\ufeff"))
    # Text copied from a terminal brings colour codes; from a chat, a fence around it all.
    text = re.sub(r"\x1b\[[\d;]*m", "", text)
    return re.sub(r"(?m)^```.*", "", text) if text.lstrip().startswith("```") else text


def _encodings(data: bytes) -> list[str]:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return [encoding]
    start = data[:2000]
    if start.count(0) > len(start) // 4:
        return ["utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be"]
    # Inside a word these bytes are accented letters on a Mac, and rare signs on Windows.
    mac = re.search(rb"[a-zA-Z][\x80-\x83\x86-\x90\x9a\x9d-\x9f][a-z]", data)
    return ["utf-8", *(["mac-roman"] if mac else ["cp1252", "mac-roman"])]


def read_text(name: PathLike, largest: int = LARGEST_FILE) -> str:
    return decode(read_bytes(name, largest), name)


def parse_toml(text: str, name: PathLike) -> dict[str, Any]:
    import tomllib

    try:
        try:
            return tomllib.loads(text)
        except tomllib.TOMLDecodeError:
            return tomllib.loads(_mended(text))
    except RecursionError:
        raise LimitError(f"{name} is nested too deeply.") from None
    except ValueError as error:
        raise UnreadableError(
            f'{name} is not valid TOML: {error}. Put text in quotes, as in name = "Wren".'
        ) from None


def _mended(text: str) -> str:
    # Word processors and web pages put these where TOML wants plain ones.
    mended = text.translate(str.maketrans("“”\u00a0−", '"" -'))
    # People write Move Silently = 45%, where TOML wants quotes around both.
    mended = re.sub(r"(?m)^([ \t]*+)([^\W\d][\w '/-]*+)=", _with_quoted_key, mended)
    return re.sub(r"(?m)=[ \t]*+(\d++) ?%[ \t]*+(?=#|$)", r'= "\1%" ', mended)


def _with_quoted_key(found: re.Match[str]) -> str:
    return f'{found[1]}"{found[2].rstrip()}" ='


def write(name: PathLike, content: str | bytes) -> None:
    """Replace a file whole, or leave it as it was."""
    path = expanded(name)
    data = content.encode() if isinstance(content, str) else content
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)
            return
        path = path.resolve()
        draft = path.with_name(f".{path.name}.{os.getpid()}.draft")
        try:
            draft.write_bytes(data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except (OSError, ValueError) as error:
        raise OddsmithError(f"{name} cannot be written: {_cause(error)}.") from None


def _cause(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()
