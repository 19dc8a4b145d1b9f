"""TOML that people write, read into a pydantic model."""

import difflib
import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from bench.errors import BadFile
from bench.files.text import read_text

Model = TypeVar("Model", bound=BaseModel)


def read_toml(path: Path, model: type[Model], limit: int = 1 << 20) -> Model:
    text = read_text(path, limit)
    try:
        return model.model_validate(tomllib.loads(text))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadFile(path, "config", f"not valid TOML: {error}; correct that line") from None
    except ValidationError as error:
        raise BadFile(path, "config", "; ".join(explain(error, model.model_fields, text))) from None


def explain(error: ValidationError, keys: Iterable[str], text: str) -> list[str]:
    problems = []
    for item in error.errors()[:10]:
        steps = [str(step) for step in item["loc"]]
        key, named = ".".join(steps), [step for step in steps if not step.isdigit()]
        place = line_of(text, rf"^\W*{re.escape(named[-1])}\W*[=\]]") if named else ""
        if item["type"] == "extra_forbidden":
            near = difflib.get_close_matches(key.lower(), keys, n=1)
            problems.append(f"{place}unknown key {key!r}: " + (f"did you mean {near[0]!r}?" if near else "remove it"))
        else:
            problems.append(f"{place}{key and key + ': '}{item['msg'].removeprefix('Value error, ')}")
    return problems


def line_of(text: str, pattern: str) -> str:
    """Such as "line 3: ", for the first line that has the pattern; empty if none has."""
    lines = enumerate(text.split("\n"), start=1)
    return next(
        (
            f"line {number}: "
            for number, line in lines
            if not line.lstrip().startswith("#") and re.search(pattern, line)
        ),
        "",
    )
