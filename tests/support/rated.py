"""Rated games between clients of the SDK."""


async def rated_table(site, *more):
    """Ana, Bob and any more clients: their rooms, in the order of their seats."""
    host = await (await site.client("Ana")).create("rest", rated=True, pace="instant")
    guests = [await site.client("Bob"), *more]
    rooms = [host, *[await client.join(host.code) for client in guests]]
    await host.start()
    return rooms


async def first_moves(*rooms):
    """Until everybody has moved, a forfeit calls the game off."""
    for room in rooms:
        await room.until(lambda room=room: room.prompt)
        await room.act(room.prompt.legal[0])
    for room in rooms:
        await room.sync()
