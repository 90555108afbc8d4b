"""The HTTP server that every fake host is built on."""

import threading
from http.server import ThreadingHTTPServer


class LoopbackServer(ThreadingHTTPServer):
    """Serves within a `with` block, on a port that no earlier server of this process had.

    The bot remembers its login and its rate limit by the address of the API. On a port that the system
    hands out again, a test would inherit what the bot learned in another.
    """

    _used_ports = frozenset()

    def __init__(self, handler):
        super().__init__(("127.0.0.1", 0), handler)
        while self.server_port in self._used_ports:
            self.server_close()
            super().__init__(("127.0.0.1", 0), handler)
        LoopbackServer._used_ports |= {self.server_port}
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
