import pytest

from tests.operating import sql
from tests.receiver import Receiver


@pytest.fixture
def receiver(server):
    with Receiver() as receiver:
        yield receiver
        # The port may be another test's next.
        sql(server.database_url, "DELETE FROM webhooks WHERE strpos(url, %s) > 0", f":{receiver.server_port}/")
