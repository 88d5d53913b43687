"""A GM's webhook, as the tests use it."""

from standardwebhooks import Webhook

from tests.campaign import at_table
from tests.operating import eventually


class Hook:
    def __init__(self, gm, url, format="json", **fields):
        made = gm.post(at_table(gm, "/webhooks"), {"url": url, "format": format, **fields})
        self.gm, self.id, self.secret = gm, made["id"], made["secret"]
        self.path = at_table(gm, f"/webhooks/{self.id}")

    @property
    def shown(self):
        return next(each for each in self.gm.get(at_table(self.gm, "/webhooks"))["items"] if each["id"] == self.id)

    def test(self):
        return self.gm.post(f"{self.path}/test")

    def change(self, **fields):
        return self.gm.call("PATCH", self.path, fields)

    def catch_up(self):
        eventually(lambda: self.shown["behind"] == 0)

    def reach(self, state):
        eventually(lambda: self.shown["state"] == state)

    def verified(self, posts):
        """Their bodies, as the Standard Webhooks project's own library accepts them."""
        return [Webhook(self.secret).verify(post.body, post.headers) for post in posts]

    def cursors(self, posts):
        return [each["data"]["cursor"] for each in self.verified(posts)]


def scene(gm, **fields):
    return gm.open({"ruleset": "free"}, **fields)


def say(seat, conflict, *speeches):
    for words in speeches:
        seat.post(f"{conflict}/commands", {"say": words})
