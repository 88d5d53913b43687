"""The benchmark is fair only if the peer does the same work."""

from itertools import cycle

import pytest

from tests.bench.work import INSULTS, open_argument


def test_the_peer_checks_tokens_and_gives_replies_of_the_same_shape(gm, new_database):
    pytest.importorskip("eventsourcing")
    from tests.bench.versus import Peer

    silent = INSULTS[0] | {"dice": 0}
    with Peer(new_database(), "threads") as peer:
        theirs = peer.new_table()
        conflict = open_argument(theirs)
        their_reply, our_reply = theirs.send(conflict, silent), gm.send(open_argument(gm), silent)
        assert theirs.get(conflict) == their_reply["conflict"]
        assert peer.client("a guess").request("GET", conflict).status_code == 401
        assert peer.new_table().request("GET", conflict).status_code == 404
    assert their_reply["events"][:2] == our_reply["events"][:2]
    assert (their_reply["version"], set(their_reply["conflict"])) == (our_reply["version"], set(our_reply["conflict"]))


def test_two_peers_on_one_database_stay_in_step_as_two_moots_do(new_database):
    pytest.importorskip("eventsourcing")
    from tests.bench.versus import Peer

    url = new_database()
    with Peer(url, "threads") as first, Peer(url, "threads") as second:
        here = first.new_table()
        conflict, there = open_argument(here), here.at(second)
        opened = there.get(conflict)["version"]
        turns = zip((here, there, here), cycle(INSULTS), strict=False)
        assert [each.send(conflict, insult)["version"] - opened for each, insult in turns] == [1, 2, 3]
        assert there.get(conflict)["version"] == opened + 3
