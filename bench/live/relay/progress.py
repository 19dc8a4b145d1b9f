"""How far one game has been posted to one channel."""

import hashlib
from pathlib import Path

from pydantic import BaseModel, ConfigDict, NonNegativeInt, ValidationError

from bench.errors import BadFile
from bench.files.atomic import replace_file

FOLDER = ".ladder/relay"


class Progress(BaseModel):
    model_config = ConfigDict(frozen=True)

    record: str
    """Its path under the ladder's root, where it was last seen."""
    private: bool
    """The two kinds of relay count a duel's frames differently."""
    thread: str | None = None
    reserved: str | None = None
    """The id of the message that the next post goes into."""
    frames: NonNegativeInt = 0
    said: tuple[str, str] = ("", "")
    finished: bool = False

    def save(self, file: Path) -> None:
        """The caller holds the file's lock."""
        replace_file(file, self.model_dump_json(indent=2).encode())


def load_progress(file: Path) -> Progress | None:
    try:
        return Progress.model_validate_json(file.read_bytes())
    except FileNotFoundError:
        return None
    except ValidationError:
        raise BadFile(file, "schema", "the relay's progress is damaged; delete it to post that game again") from None


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:20]
