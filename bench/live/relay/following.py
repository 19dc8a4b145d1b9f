"""Which records to follow, and when to read them again."""

import re
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from bench.errors import BadFile, LadderError
from bench.games import game_named
from bench.games.broadcasting import Broadcast, Broadcaster
from bench.games.protocol import Game
from bench.live.relay.feed import Feed
from bench.live.relay.posts import Options, Script
from bench.live.relay.progress import FOLDER, digest, load_progress
from bench.live.relay.webhook import Webhook
from bench.live.server import stamp
from bench.records.store import identity, record_files
from bench.site.addresses import record_label

_RECENT_SECONDS = 3600
_SEED_IN_NAME = re.compile(r"_seed_-?\d+")
"""An unfinished game that has not changed for longer is left alone until it does."""


@dataclass
class Relay:
    root: Path
    webhook: Webhook
    broadcasters: Mapping[str, Broadcaster]
    """By the game's name."""
    options: Options
    tell: Callable[[str], None]
    warn: Callable[[str], None]
    interval: float = 1.0
    _feeds: dict[Path, Feed] = field(default_factory=dict, init=False)
    """By their files of progress."""
    _stamps: dict[Path, object] = field(default_factory=dict, init=False)

    def close(self) -> None:
        while self._feeds:
            self._feeds.popitem()[1].close()

    def follow(self, game: Game, path: Path, once: bool = False, afresh: bool = False) -> None:
        """Until the result is posted; with `once`, until all that there is now is posted."""
        self._has_changed(path)
        script = self._read(game, path)
        try:
            self._take(path, script, afresh)
            while True:
                self._post_for_a_while()
                if not self._is_behind():
                    if once or script.broadcast.view.over:
                        return
                    self.webhook.sleep(self.interval)
                if not once and self._has_changed(path) and (newer := self._reread(game, path)):
                    self._take(path, script := newer)
        except BlockingIOError:
            raise LadderError(f"{path}: another relay is posting this game there; stop that one first") from None

    def follow_all(self, once: bool = False) -> None:
        """Every game that is running, that begins from now on, or that an earlier relay left unfinished."""
        started = datetime.now(UTC)
        unfinished = self._left_unfinished()
        for _, path in self._records():
            with suppress(OSError):
                if path not in unfinished and path.stat().st_mtime < started.timestamp() - _RECENT_SECONDS:
                    self._has_changed(path)
        while True:
            for game, path in self._records():
                if self._has_changed(path) and (script := self._reread(game, path)):
                    self._consider(path, script, started)
            self._post_for_a_while()
            if not self._is_behind():
                if once:
                    return
                self.webhook.sleep(self.interval)

    @property
    def _folder(self) -> Path:
        """Named after the webhook's id, which is no secret and outlasts its token."""
        return self.root / FOLDER / "-".join(filter(None, (self.webhook.address.id, self.options.thread)))

    def _file_for(self, broadcast: Broadcast) -> Path:
        return self._folder / f"{digest(broadcast.identity)}.json"

    def _records(self) -> list[tuple[Game, Path]]:
        games = map(game_named, self.broadcasters)
        return [(game, Path(file)) for game in games for file in record_files(self.root, game)]

    def _left_unfinished(self) -> set[Path]:
        paths = set()
        for file in self._folder.glob("*.json"):
            with suppress(BadFile):  # It is reported if its game is taken up.
                if (progress := load_progress(file)) and not progress.finished:
                    paths.add(self.root / progress.record)
        return paths

    def _has_changed(self, path: Path) -> bool:
        before, self._stamps[path] = self._stamps.get(path), stamp(path)
        return before != self._stamps[path]

    def _read(self, game: Game, path: Path) -> Script:
        broadcast = self.broadcasters[game.name](path, self.options.private)
        label = record_label(identity(self.root, path)) if path.is_relative_to(self.root) else path.stem
        if not self.options.private:  # The seed gives away every hidden card.
            label = _SEED_IN_NAME.sub("", label)
        return Script(game, broadcast, self.options, label)

    def _reread(self, game: Game, path: Path) -> Script | None:
        try:
            return self._read(game, path)
        except (LadderError, OSError) as error:
            self.warn(f"{error} (the relay reads it again when it changes)")
            return None

    def _consider(self, path: Path, script: Script, started: datetime) -> None:
        broadcast, file = script.broadcast, self._file_for(script.broadcast)
        is_new = broadcast.began is not None and broadcast.began >= started
        is_known = file in self._feeds or file.exists()
        if broadcast.is_trial or (broadcast.view.over and not is_new and not is_known):
            return
        try:
            self._take(path, script)
        except BlockingIOError:
            del self._stamps[path]  # Another relay has it. Should that one stop, this one takes over.
        except BadFile as error:
            self.warn(str(error))

    def _take(self, path: Path, script: Script, afresh: bool = False) -> None:
        file = self._file_for(script.broadcast)
        if feed := self._feeds.get(file):
            feed.script = max(script, feed.script, key=_advance)  # A game may have an older copy in another file.
        else:
            self._feeds[file] = Feed(file, identity(self.root, path), script, self.webhook, self.warn, afresh)

    def _is_behind(self) -> bool:
        return any(feed.script.next_post(feed.progress) for feed in self._feeds.values())

    def _post_for_a_while(self) -> None:
        """The games take turns, so that a long backlog does not keep the others waiting."""
        until = time.monotonic() + self.interval
        while True:
            for file, feed in list(self._feeds.items()):
                if post := feed.post_next():
                    self.tell(f"{feed.script.label}: posted {post.label}")
                elif feed.progress.finished:
                    self._feeds.pop(file).close()
            if not self._is_behind() or time.monotonic() >= until:
                return


def _advance(script: Script) -> tuple[bool, int]:
    view = script.broadcast.view
    return view.over, len(view.replay["frames"])
