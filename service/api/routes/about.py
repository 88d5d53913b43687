"""The service itself, and the games that it knows."""

from typing import Literal

from domain.engine.unions import AnySetup
from domain.messages import Message
from domain.rulesets import RULESETS
from service.api.call import Call
from service.api.endpoint import ANYONE, endpoint


class Health(Message):
    """The service and its database are answering."""

    status: Literal["ok"]


class Example(Message):
    """A body that opens a conflict."""

    title: str
    setup: AnySetup


class RulesetInfo(Message):
    """A game that Moot can referee."""

    id: str
    name: str
    credit: str
    example: Example


class RulesetList(Message):
    """All the games."""

    items: list[RulesetInfo]


@endpoint("GET /health", ANYONE, errors=[503])
async def health(call: Call) -> Health:
    """Check the service. It is healthy only while its database answers."""
    await call.moot.database.rows("SELECT 1")
    return Health("ok")


@endpoint("GET /v1/rulesets", ANYONE)
async def list_rulesets(call: Call) -> RulesetList:
    """List the games. Each has an example that opens a conflict."""
    games = RULESETS.values()
    return RulesetList([RulesetInfo(g.id, g.name, g.credit, Example(g.example_title, g.example)) for g in games])
