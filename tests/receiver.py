"""A receiver of webhooks on loopback. `python -m tests.receiver FILE PORT` is one that can be killed."""

import json
import sys
from collections import deque
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from time import monotonic
from typing import NamedTuple

SECRET_PATH = "/hooks/a-secret-in-the-path"


class Post(NamedTuple):
    path: str
    headers: dict
    body: str
    at: float

    @property
    def json(self):
        return json.loads(self.body)


class Answer(NamedTuple):
    status: int = 204
    headers: dict = {}
    body: bytes = b""


class Receiver(ThreadingHTTPServer):
    """It gives its `script` of answers, and then the `usual` one. While `open` is clear, it keeps silent."""

    request_queue_size = 128

    def __init__(self, port=0, tls=None):
        super().__init__(("127.0.0.1", port), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"http://127.0.0.1:{self.server_port}{SECRET_PATH}"
        self.posts, self.accepted, self.script, self.usual, self.open = [], [], deque(), Answer(), Event()
        self.open.set()

    def __enter__(self):
        Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.open.set()
        self.shutdown()
        self.server_close()

    def answer(self, post):
        self.posts.append(post)
        self.open.wait()
        answer = self.script.popleft() if self.script else self.usual
        if answer.status < 300:
            self.accepted.append(post)
        return answer


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(length := int(self.headers["content-length"]))
        if len(body) < length:
            return
        headers = {name.lower(): value for name, value in self.headers.items()}
        answer = self.server.answer(Post(self.path, headers, body.decode(), monotonic()))
        with suppress(OSError):
            self.send_response(answer.status)
            for name, value in answer.headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(answer.body)

    def log_message(self, *_):
        pass


class _Recorder(Receiver):
    def answer(self, post):
        with open(sys.argv[1], "a") as file:  # noqa: PTH123
            file.write(json.dumps(post) + "\n")
        return Answer()


if __name__ == "__main__":
    recorder = _Recorder(int(sys.argv[2]))
    print(recorder.url, flush=True)
    recorder.serve_forever()
