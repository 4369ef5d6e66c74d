"""Read text files in any common encoding, and write files without ever leaving half of one."""

import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

from oddsmith.errors import LimitError, OddsmithError, UnreadableError
from oddsmith.front import front
from oddsmith.words import did_you_mean

LARGEST_FILE = 16 * 2**20
# SQLite's application id, in the header of every saved fight and library.
FIGHT_MARK, LIBRARY_MARK = b"Odds", b"OddL"

PathLike = str | os.PathLike[str]

# Mac Roman is left out: with few accents to go on, chardet prefers it to the far likelier cp1252.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1252", "cp1250", "cp1251", "cp932"),
)
_COLOR_CODE = r"\x1b\[[\d;]*m"


_Identity = tuple[int, int] | str


class _Command(NamedTuple):
    inputs: dict[_Identity, PathLike]
    outputs: list[PathLike]


class _OverwriteError(Exception):
    """Not an OddsmithError, which a reader may take for one bad file and pass over."""


_command: ContextVar[_Command | None] = ContextVar("command", default=None)


# Unlike pathlib's versions, these never raise, whatever text a user passes as a name. For a front
# that opens no files, nothing exists.
def expanded(name: PathLike) -> Path:
    return Path(os.path.expanduser(name))  # noqa: PTH111


def exists(name: str) -> bool:
    return front().opens_files and bool(name.strip()) and os.path.exists(expanded(name))  # noqa: PTH110


def is_folder(name: str) -> bool:
    return front().opens_files and os.path.isdir(expanded(name))  # noqa: PTH112


def is_plain_file(name: str) -> bool:
    """Whether this names a regular file: not a folder, nor a pipe, which is read only once."""
    return front().opens_files and os.path.isfile(expanded(name))  # noqa: PTH113


def home() -> Path:
    """Where saved fights, sweeps and the library live."""
    from platformdirs import user_data_path

    return expanded(os.environ.get("ODDSMITH_HOME") or user_data_path("oddsmith", appauthor=False))


def library_path() -> Path:
    return home() / "library" / "library.sqlite3"


def read_bytes(name: PathLike, largest: int = LARGEST_FILE) -> bytes:
    if not front().opens_files:
        raise UnreadableError("A file cannot be opened by its name here. Paste it, or drop it in.")
    path = expanded(name)
    if (command := _command.get()) and (identity := _identity(name)):
        command.inputs[identity] = name
        _check_outputs(command)
    try:
        if stat.S_ISDIR(path.stat().st_mode):
            raise UnreadableError(f"{name} is a folder. Name a file in it.")
        with path.open("rb") as file:
            data = file.read(largest + 1)
    except FileNotFoundError:
        beside = os.listdir(path.parent) if path.parent.is_dir() else []  # noqa: PTH208
        near = did_you_mean(path.name, beside)
        raise UnreadableError(f"There is no file {name}.{near}") from None
    except (OSError, ValueError) as error:
        raise UnreadableError(f"{name} cannot be read: {_cause(error)}.") from None
    if len(data) > largest:
        raise LimitError(f"{name} is over the limit of {largest >> 20} MB. Split it up.")
    return data


def is_a_pdf(data: bytes) -> bool:
    return data[:1024].lstrip(b"\xef\xbb\xbf \r\n").startswith(b"%PDF")


def decode(data: bytes, name: PathLike) -> tuple[str, str]:
    """A file's text, and the encoding that was guessed for it, if it is not Unicode or ASCII."""
    import chardet

    if is_a_pdf(data):
        raise UnreadableError(f"{name} is a PDF, from which only creatures are read.")
    # To chardet, text copied from a terminal is binary.
    data = re.sub(_COLOR_CODE.encode(), b"", data)
    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)
    if not (encoding := found["encoding"]):
        raise UnreadableError(f"{name} is not a text file. Save it as text, CSV or xlsx.")
    text = data.decode(encoding, errors="replace")
    certain = text.isascii() or encoding.lower().startswith("utf")
    return with_plain_lines(text), "" if certain else encoding


def with_plain_lines(text: str) -> str:
    """Text with one kind of line end, and no byte-order mark, color code or unbreakable space."""
    text = re.sub(_COLOR_CODE, "", text.lstrip("\ufeff")).replace("\xa0", " ")
    return re.sub(r"\r{1,2}\n|[\r\x85\u2028\u2029]", "\n", text)


def read_text(name: PathLike, largest: int = LARGEST_FILE) -> str:
    return decode(read_bytes(name, largest), name)[0]


@contextmanager
def one_command() -> Iterator[None]:
    """Within this block, refuse to write a file that is read, or two outputs to one file."""
    token = _command.set(_Command({}, []))
    try:
        yield
    except _OverwriteError as error:
        raise OddsmithError(str(error)) from None
    finally:
        _command.reset(token)


def will_write(*names: PathLike | None) -> None:
    """Declare output files early, so that a clash is refused before any work or writing."""
    for name in filter(None, names):
        if _is_saved_work(name):
            raise OddsmithError(
                f"{name} belongs to a saved fight or sweep, or to the library. "
                "Choose another name for the output."
            )
        if command := _command.get():
            command.outputs.append(name)
            _check_outputs(command)


def write(name: PathLike, content: str | bytes) -> None:
    """Replace a file whole, keeping who may read it; or leave it as it was."""
    command = _command.get()
    if command and name in command.outputs:
        command.outputs.remove(name)
    will_write(name)
    path = expanded(name)
    data = content.encode() if isinstance(content, str) else content
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)
            return
        path = _real(path)
        draft = path.with_name(f".{path.name}.{os.getpid()}.draft")
        try:
            draft.touch()
            if path.exists():
                draft.chmod(stat.S_IMODE(path.stat().st_mode) | stat.S_IWUSR)
            draft.write_bytes(data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except (OSError, ValueError) as error:
        raise OddsmithError(f"{name} cannot be written: {_cause(error)}.") from None


def _check_outputs(command: _Command) -> None:
    earlier: dict[_Identity, PathLike] = {}
    for name in command.outputs:
        if not (identity := _identity(name)):
            continue
        if identity in command.inputs:
            raise _OverwriteError(
                f"Writing {name} would replace {command.inputs[identity]}, which this command "
                "reads. Choose another name for the output."
            )
        if identity in earlier:
            raise _OverwriteError(
                f"The outputs {earlier[identity]} and {name} are one file. Give each its own name."
            )
        earlier[identity] = name


def _is_saved_work(name: PathLike) -> bool:
    if not (identity := _identity(name)):
        return False
    path = _real(name)
    for folder in (home() / "fights", home() / "sweeps", library_path().parent):
        # A journal is there only during a change, so its name is kept free.
        if ".sqlite3" in path.name.lower() and path.parent == _real(folder):
            return True
        with suppress(OSError):
            if identity in map(_identity, folder.glob("*.sqlite3*")):
                return True
    return _is_marked_as_ours(str(path).removesuffix("-journal"))


def _is_marked_as_ours(name: str) -> bool:
    """Whether a file has the header of a saved fight or library, as a backup of one does."""
    header = b""
    if is_plain_file(name):
        with suppress(OSError), Path(name).open("rb") as file:
            header = file.read(72)
    return header.startswith(b"SQLite format 3\0") and header[68:] in (FIGHT_MARK, LIBRARY_MARK)


def _identity(name: PathLike) -> _Identity | None:
    """A key that all names of one file share; None for a device or a pipe."""
    try:
        path = expanded(name) if exists(os.fspath(name)) else _real(name)
    except (OSError, ValueError):
        return None
    with suppress(OSError):
        found = path.stat()
        if not stat.S_ISREG(found.st_mode):
            return None
        if found.st_ino:  # some network drives number every file 0
            return found.st_dev, found.st_ino
    return os.path.normcase(_real(path))


def _real(name: PathLike) -> Path:
    """The path with links resolved. Unlike `Path.resolve`, a loop of links does not raise."""
    return Path(os.path.realpath(expanded(name)))


def _cause(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()
