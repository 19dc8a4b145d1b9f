"""A webhook on loopback that enforces Discord's documented rules, and fails on demand."""

import json
import re
import threading
import time
from email import message_from_bytes
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

TOKEN = "s3cret-T0ken_of_the_test"
CHANNEL = "500"


class Discord(ThreadingHTTPServer):
    """`faults` maps a request's number, from 1, to a reply, to "drop" or "lose", or to a function to call.

    A dropped request has no effect. A lost one has its effect and no reply; so has one that calls a function.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/api/webhooks/42/{TOKEN}"
        self.messages, self.threads, self.faults, self.broken_rules = {}, {}, {}, []
        self.forum, self.requests, self.bucket, self.banned_word = False, 0, None, None
        self.quiet_until, self.lock = 0, threading.Lock()

    def posts(self):
        return [message for message in list(self.messages.values()) if message["content"] != "…"]

    def texts(self):
        return [message["content"] for message in self.posts()]

    def check(self, kept, rule):
        if not kept:
            self.broken_rules.append(rule)

    def apply(self, method, route, query, payload, files):
        thread = query.get("thread_id")
        self.check(payload.get("allowed_mentions") == {"parse": []}, "mentions")
        self.check(0 < len(payload["content"].encode("utf-16-le")) <= 2 * 2000, "length")
        self.check(all(len(file) <= 10 << 20 for file in files.values()), "size")
        self.check([f"files[{each['id']}]" for each in payload.get("attachments", [])] == list(files), "attachments")
        if thread and thread not in self.threads:
            return 400, {"code": 10003, "message": "Unknown Channel"}
        if self.banned_word and self.banned_word in payload["content"]:
            return 400, {"code": 200000, "message": "Message was blocked by automatic moderation"}
        if method == "PATCH":
            message = self.messages.get(route.removeprefix("/messages/"))
            if not message or message["channel_id"] != (thread or CHANNEL):
                return 404, {"code": 10008, "message": "Unknown Message"}
            kept = [] if "attachments" in payload else message["files"]
            message.update(content=payload["content"], files=[*kept, *files.values()])
        else:
            self.check(query.get("wait") == "true", "wait")
            number, name = str(1000 + self.requests), payload.get("thread_name")
            if name and not self.forum:
                return 400, {"code": 220003, "message": "Webhooks can only create threads in forum channels"}
            if self.forum and not (thread or name):
                return 400, {"code": 220001, "message": "Must have a thread_name or thread_id"}
            if name:
                self.check(len(name) <= 100 and not thread, "thread name")
                self.threads[thread := number] = name
            message = {"id": number, "channel_id": thread or CHANNEL, "content": payload["content"], "files": []}
            self.messages[number] = message
        return 200, {key: message[key] for key in ("id", "channel_id", "content")}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, url = self.server, urlsplit(self.path)
        payload, files = self.parse(self.rfile.read(int(self.headers["Content-Length"])))
        with server.lock:
            server.requests += 1
            server.check(time.monotonic() >= server.quiet_until, "rate limit")
            server.check(re.fullmatch(r"DiscordBot \(\S+, \S+\)", self.headers["User-Agent"]), "User-Agent")
            _, known, route = url.path.partition(f"/api/webhooks/42/{TOKEN}")
            fault = server.faults.get(server.requests) if known else (401, {"code": 50027, "message": self.path})
            if isinstance(fault, tuple):
                self.reply(*fault)
            elif fault != "drop":
                reply = server.apply(self.command, route, dict(parse_qsl(url.query)), payload, files)
                if callable(fault):
                    fault()
                elif fault != "lose":
                    self.reply(*reply)

    do_PATCH = do_POST

    def parse(self, body):
        kind = self.headers["Content-Type"]
        if kind == "application/json":
            return json.loads(body), {}
        form = message_from_bytes(f"Content-Type: {kind}\r\n\r\n".encode() + body).get_payload()
        parts = {part.get_param("name", header="Content-Disposition"): part.get_payload(decode=True) for part in form}
        return json.loads(parts.pop("payload_json")), parts

    def reply(self, status, body):
        server, data = self.server, json.dumps(body).encode()
        self.send_response(status)
        if status == 429:
            server.quiet_until = time.monotonic() + body["retry_after"]
        elif status in (401, 404) and body["code"] != 10008:
            server.quiet_until = float("inf")
        elif server.bucket:
            size, seconds = server.bucket
            remaining = -server.requests % size
            self.send_header("X-RateLimit-Remaining", str(remaining))
            self.send_header("X-RateLimit-Reset-After", str(seconds))
            server.quiet_until = 0 if remaining else time.monotonic() + seconds
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass
