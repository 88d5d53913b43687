import asyncio

import pytest

from service.store.batcher import MAX_BATCH, Batcher

CALLERS = 3 * MAX_BATCH + 1


async def negate(batch):
    await asyncio.sleep(0)
    return [-each for each in batch]


def answers(run, meanwhile=lambda futures: None):
    """What each of many callers at once is given, and then one more who comes later."""

    async def call():
        batcher = Batcher(run, halve_above=4)
        futures = [*map(batcher, range(CALLERS))]
        await asyncio.sleep(0)
        meanwhile(futures)
        async with asyncio.timeout(10):
            return [*await asyncio.gather(*futures, return_exceptions=True), await batcher(CALLERS)]

    return asyncio.run(call())


def test_callers_share_batches_and_each_gets_its_own_answer():
    batches = []

    async def noting(batch):
        batches.append(batch)
        return await negate(batch)

    assert answers(noting) == [-each for each in range(CALLERS + 1)]
    assert [each for batch in batches for each in batch] == [*range(CALLERS + 1)]
    assert 1 < max(map(len, batches)) <= MAX_BATCH


@pytest.mark.parametrize(("fail", "error"), [(lambda: 1 / 0, ZeroDivisionError), (lambda: ["too few"], ValueError)])
def test_a_batch_that_fails_fails_its_own_callers_and_no_others(fail, error):
    doomed = []

    async def failing(batch):
        if MAX_BATCH not in batch:
            return await negate(batch)
        doomed.extend(batch)
        return fail()

    given = [type(each) if isinstance(each, Exception) else each for each in answers(failing)]
    assert doomed and given == [error if each in doomed else -each for each in range(CALLERS + 1)]


def test_a_caller_who_leaves_does_not_disturb_its_batch():
    left, *others = answers(negate, lambda futures: futures[0].cancel())
    assert isinstance(left, asyncio.CancelledError) and others == [-each for each in range(1, CALLERS + 1)]
