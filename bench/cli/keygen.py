"""`ladder keygen`."""

import os
import shlex
from datetime import UTC, datetime
from pathlib import Path

import click

from bench.cli.output import json_option, print_json
from bench.errors import LadderError


@click.command()
@click.option("--name", metavar="NAME", help="What ladder.toml calls the key. Default: runner and today's date.")
@click.option("--out", type=click.Path(path_type=Path), metavar="FILE", help="For the secret. Default: under .ladder/.")
@json_option
@click.pass_obj
def keygen(root: Path, name: str | None, out: Path | None, as_json: bool) -> None:
    """Make a runner's signing key. Its public half is added to ladder.toml; its secret goes to a file."""
    import secrets

    import tomli_w

    from bench.config import add_to_config, load_config
    from bench.files.atomic import make_parent
    from bench.records.signatures import KEY_VARIABLE, SigningKey

    load_config(root)
    key, name = SigningKey.generate(), (name or "").strip() or f"runner-{datetime.now(UTC):%Y-%m-%d}"
    if out is None:
        out = root / ".ladder" / "keys" / f"{secrets.token_hex(4)}.secret"
        make_parent(out)
        (out.parent / ".gitignore").write_text("*\n", encoding="ascii")  # Whatever the ladder's own ignores.
    try:
        with os.fdopen(os.open(out, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w", encoding="ascii") as file:
            file.write(key.secret + "\n")
    except FileExistsError:
        raise LadderError(f"{out} exists, and nothing overwrites a key; give --out another file") from None
    add_to_config(root, "[[keys]]\n" + tomli_w.dumps({"name": name, "public": key.public}))
    if as_json:
        print_json({"name": name, "public": key.public, "secretFile": str(out)})
        return
    click.echo(f"Added the key {name} to ladder.toml; commit that. Its secret is in {out}.")
    click.echo("Store it for the job that signs, then delete the file:")
    click.echo(f"  gh secret set {KEY_VARIABLE} --env signing < {shlex.quote(str(out))}")
