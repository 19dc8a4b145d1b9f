"""Posting each thing exactly once.

A webhook cannot look for a post whose reply was lost. So a post is made in two steps: a placeholder, whose id is saved,
and then an edit, which is safe to repeat. The worst that a lost reply or a kill leaves is a spare placeholder.
"""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from bench.errors import BadFile
from bench.files.atomic import FileLock, make_parent
from bench.live.relay.posts import Post, Script, as_text
from bench.live.relay.progress import Progress, load_progress
from bench.live.relay.webhook import MessageGone, Refused, Webhook


class Feed:
    """One game's posts to one channel. While it is open, opening the same raises `BlockingIOError` in any process."""

    def __init__(
        self, file: Path, record: str, script: Script, webhook: Webhook, warn: Callable[[str], None], afresh: bool
    ) -> None:
        self.script, self._file, self._webhook, self._warn = script, file, webhook, warn
        options = script.options
        make_parent(file)
        with ExitStack() as stack:
            stack.enter_context(FileLock(file, wait=False))
            stored = None if afresh else load_progress(file)
            if stored and stored.private != options.private:
                kind = "with" if stored.private else "without"
                raise BadFile(record, "relay", f"its relay began {kind} --private; go on so, or use --afresh")
            fresh = Progress(record=record, private=options.private, thread=options.thread)
            self.progress = (stored or fresh).model_copy(update={"record": record})
            self._lock = stack.pop_all()

    def close(self) -> None:
        self._lock.close()

    def post_next(self) -> Post | None:
        if post := self.script.next_post(self.progress):
            try:
                self._deliver(post)
            except MessageGone:
                self._note(reserved=None)
                self._deliver(post)
            self._note(reserved=None, **post.done)
        return post

    def _deliver(self, post: Post) -> None:
        picture, reserved = self._picture(post), self.progress.reserved or self._reserve()
        try:
            self._webhook.fill(reserved, self.progress.thread, post.text, picture)
        except Refused as error:  # A server's word filter must not end the whole relay.
            self._warn(f"{self.script.label}: {post.label}: {error}")
            note = as_text(f"Discord refused {post.label}.", 200)
            self._webhook.fill(reserved, self.progress.thread, note, None)

    def _reserve(self) -> str:
        thread = self.progress.thread
        new_thread = self.script.thread_name if self.script.options.forum and not thread else None
        message = self._webhook.reserve(thread, new_thread)
        self._note(reserved=message.id, thread=message.channel if new_thread else thread)
        return message.id

    def _picture(self, post: Post) -> bytes | None:
        try:
            return None if post.ply is None else self.script.picture(post.ply)
        except (OSError, ValueError) as error:
            self._warn(f"{self.script.label}: {post.label} goes without its picture: {error}")
            return None

    def _note(self, **changes: object) -> None:
        self.progress = self.progress.model_copy(update=changes)
        self.progress.save(self._file)
