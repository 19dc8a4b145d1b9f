"""Writes docs/commands.md from the command tree. Run it after changing a command, a flag or their help."""

import inspect
import re
from collections.abc import Iterator
from pathlib import Path

import click

from bench.cli.app import app

PAGE = Path(__file__).with_name("commands.md")
REMAKE = "python docs/make_commands.py"
_HEAD = f"""# Commands

This page is made from the code by `{REMAKE}`. Each command prints its own part with `--help`.

| program | is the same as |
|---|---|
| `reversi-bench …` | `ladder reversi …` |
| `ygo-bench …` | `ladder ygo …` |
| [`ygo-bench-api`](#ygo-bench-api) | `ladder serve --no-grade`, except that `/` is JSON for all but browsers |

Exit 0 means done, 1 that the input was understood and fails, and 2 wrong usage; [the referee's verbs](referee.md) exit
1 for that too. With `--json`, stdout is one JSON value, which is `{{ok: false, error}}` if the command could not run,
and the rest goes to stderr. [players.md](players.md) says how to name a `PLAYER`."""


def reference() -> str:
    commands = list(_walk("ladder", app))
    groups = [(name, command) for name, command in commands if isinstance(command, click.Group)]
    contents = ["| group | commands |", "|---|---|", *(_contents_row(name, group) for name, group in groups)]
    sections = [_section(name, command) for name, command in [*commands, ("ygo-bench-api", _api())]]
    return "\n\n".join([_HEAD, "\n".join(contents), *sections]) + "\n"


def _walk(name: str, command: click.Command) -> Iterator[tuple[str, click.Command]]:
    yield name, command
    for word, child in _children(command):
        yield from _walk(f"{name} {word}", child)


def _children(command: click.Command) -> list[tuple[str, click.Command]]:
    """Groups come last, so that each command stands under its own group's heading."""
    shown = [(word, child) for word, child in getattr(command, "commands", {}).items() if not child.hidden]
    return sorted(shown, key=lambda pair: (isinstance(pair[1], click.Group), pair[0]))


def _api() -> click.Command:
    """`bench.cli.entry` runs it as `serve`, with `--root` in any place and grading off."""
    params = [each for each in (*app.params, *app.commands["serve"].params) if each.name not in ("version", "grade")]
    return click.Command("api", params=params, help="Serve [YGO-Bench's API](live.md#ygo-benchs-api), and the site.")


def _contents_row(name: str, group: click.Command) -> str:
    words = [word for word, child in _children(group) if not isinstance(child, click.Group)]
    return f"| `{name}` | " + ", ".join(f"[{word}](#{name.replace(' ', '-')}-{word})" for word in words) + " |"


def _section(name: str, command: click.Command) -> str:
    is_group = isinstance(command, click.Group)
    options = [each for each in command.params if isinstance(each, click.Option) and not each.hidden]
    rows = [_row(option) for option in options if "--json" not in option.opts]
    # The referee's verbs parse their own flags, and give them all as `options_metavar`.
    usage = [name, command.options_metavar if rows or command.options_metavar != "[OPTIONS]" else ""]
    usage += ["[--json]" for option in options if "--json" in option.opts]
    usage += [_argument(each) for each in command.params if isinstance(each, click.Argument)]
    usage += ["COMMAND"] if is_group else []
    parts = [
        f"{'###' if ' ' in name and not is_group else '##'} {name}",
        "    " + " ".join(filter(None, usage)),
        inspect.cleandoc(command.help or "").replace("\b\n", ""),
        "\n".join(["| option | meaning |", "|---|---|", *rows]) if rows else "",
    ]
    return "\n\n".join(filter(None, parts))


def _argument(argument: click.Argument) -> str:
    name = str(argument.name).upper()
    return argument.metavar or (name if argument.required else f"[{name}]") + ("..." if argument.nargs < 0 else "")


def _row(option: click.Option) -> str:
    spelling = " / ".join(filter(None, (", ".join(option.opts), ", ".join(option.secondary_opts))))
    meaning = [re.sub(r"([<*])", r"\\\1", option.help or "")]
    if option.show_default:
        values = option.default if isinstance(option.default, tuple | list) else [option.default]
        meaning.append(f"Default: {' '.join(map(str, values))}.")
    if option.required:
        meaning.append("Required.")
    cells = "`" + f"{spelling} {_value(option)}".strip() + "`", " ".join(filter(None, meaning))
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _value(option: click.Option) -> str:
    """Not click's own wording, which changes between its releases."""
    if option.is_flag or option.count:
        return ""
    if option.metavar:
        return option.metavar
    if isinstance(option.type, click.Choice):
        return "|".join(map(str, option.type.choices))
    if isinstance(option.type, click.types.IntParamType | click.types.FloatParamType):
        return "N"
    return "PATH" if isinstance(option.type, click.Path) else "TEXT"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8", newline="\n")
