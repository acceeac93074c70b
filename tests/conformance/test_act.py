"""The four steps in which an `act` is judged, and their order."""

from random import Random

import pytest

from tests.conformance.table import Table
from tests.conformance.wire import JSON, MSGPACK


@pytest.fixture(params=[MSGPACK, JSON])
async def table(request, connect):
    return await Table.gather(connect, 3, request.param)


@pytest.fixture
async def prompts(table):
    """Each seat's first move: five legal actions, none of which is legal for another seat."""
    return [state["prompt"] for state in (await table.start())[:-1]]


async def verdict_without_effect(table, seat, prompt_id, action):
    def essentials(picture):
        return [(state["seq"], state["view"], state["prompt"], state["result"]) for state in picture]

    before = essentials(await table.picture())
    reply = await table.act(seat, prompt_id, action)
    assert essentials(await table.picture()) == before
    return reply.get("code", reply["type"])


async def commit(table, prompts, seats):
    for seat in seats:
        reply = await table.act(seat, prompts[seat]["id"], prompts[seat]["legal"][0])
        assert reply["type"] == "ok", reply


@pytest.mark.parametrize("committed", [[], [1], [0, 1, 2]], ids=["open", "committed", "revealed"])
async def test_a_neighbours_prompt_is_unknown_whatever_the_action(table, prompts, committed):
    await commit(table, prompts, committed)
    for action in [*prompts[1]["legal"], prompts[0]["legal"][0]]:
        assert await verdict_without_effect(table, 0, prompts[1]["id"], action) == "unknown_prompt"


async def test_a_prompt_that_was_never_issued_is_unknown(table, prompts):
    unissued = max(prompt["id"] for prompt in prompts) + 1
    assert await verdict_without_effect(table, 0, unissued, prompts[0]["legal"][0]) == "unknown_prompt"


@pytest.mark.parametrize("committed", [[0], [0, 1, 2]], ids=["committed", "revealed"])
async def test_a_closed_prompt_takes_the_same_action_again_and_is_stale_for_others(table, prompts, committed):
    await commit(table, prompts, committed)
    (same, other, *_), illegal = prompts[0]["legal"], prompts[1]["legal"][0]
    assert await verdict_without_effect(table, 0, prompts[0]["id"], same) == "ok"
    assert await verdict_without_effect(table, 0, prompts[0]["id"], other) == "stale_prompt"
    assert await verdict_without_effect(table, 0, prompts[0]["id"], illegal) == "stale_prompt"


async def test_an_illegal_action_leaves_the_prompt_open(table, prompts):
    for action in [prompts[1]["legal"][0], {"type": "yield"}, {"type": "dodge", "seats": []}]:
        assert await verdict_without_effect(table, 0, prompts[0]["id"], action) == "illegal_action"
    await commit(table, prompts, [0])


async def test_prompts_and_their_answers_outlast_a_reconnect(connect, table, prompts):
    await commit(table, prompts, [0])
    for seat in (0, 1):
        await table.players[seat].close()
        table.players[seat] = await connect(token=table.players[seat].token)

    assert await verdict_without_effect(table, 0, prompts[0]["id"], prompts[0]["legal"][0]) == "ok"
    pushed = (await table.players[1].pushed_state())["prompt"]
    assert (pushed["id"], pushed["legal"]) == (prompts[1]["id"], prompts[1]["legal"])


async def test_the_order_of_cards_and_seats_does_not_matter(table):
    def longest_reversed(rng, state):
        def length(action):
            return len(action.get("cards", action.get("seats", []))), rng.random()

        action = max(state["prompt"]["legal"], key=length)
        return {key: value[::-1] if isinstance(value, list) else value for key, value in action.items()}

    await table.play(Random(0), longest_reversed)


async def test_a_prompt_of_the_previous_game_does_nothing_in_the_next(table):
    await table.play(Random(0))
    (_, _, dealt), (seat, action, _) = table.history[:2]
    old_id = dealt[seat]["prompt"]["id"]
    picture = await table.start()

    assert await verdict_without_effect(table, seat, old_id, action) == "ok"
    fresh = next(legal for legal in picture[seat]["prompt"]["legal"] if legal != action)
    assert await verdict_without_effect(table, seat, old_id, fresh) == "stale_prompt"
    assert await verdict_without_effect(table, (seat + 1) % 3, old_id, action) == "unknown_prompt"
