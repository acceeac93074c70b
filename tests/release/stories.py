"""What the recorder does with a release, so that it stores something of every kind."""

import json

from tests.release.product import PASSWORD, browsing, furtif, play, play_in_a_terminal, serving
from tests.web.visitor import DESKTOP

NAME = "Zoé"
_UNHURRIED = {"pace": "instant", "timer": 0}
_PACK = "french_cp1252"


class _Cast:
    """Keeps the tokens and the rooms, in the form that `showing` takes."""

    def __init__(self):
        self.clients, self._codes = {}, {}

    def note(self, label, room):
        self._codes[label] = room.code
        return room

    async def table(self, label, game, host, *guests, bots=(), **options):
        """Deals a game, and gives each person's room."""
        rooms = [self.note(label, await host.create(game, **_UNHURRIED | options))]
        rooms += [await guest.join(rooms[0].code) for guest in guests]
        for level in bots:
            await rooms[0].add_bot(level)
        await rooms[0].start()
        return rooms

    def written(self):
        rooms = {
            label: {
                "code": code,
                "members": [name for name, each in self.clients.items() if code in each.rooms],
            }
            for label, code in self._codes.items()
        }
        return {"tokens": {name: each.token for name, each in self.clients.items()}, "rooms": rooms}


async def fill_a_server(server):
    """Gives the cast, and some replay files by name."""
    cast = _Cast()
    for name in (NAME, "Bob", "Cléo 🎲", "Robot", "Sam", "Dan", "Eve"):
        cast.clients[name] = await server.client(name, password=PASSWORD, bot=name == "Robot")
    zoe, bob, cleo, robot, sam, dan, eve = cast.clients.values()
    finished = await _finish_games(cast, zoe, bob)
    await _begin_rest(cast, zoe, bob, cleo, robot, sam)
    await _begin_royaumes(cast, zoe, bob)

    replay = await zoe.replay(finished["rest-drawn"].proof.digest)
    await play([cast.note("played on, live", await bob.play_on(replay, 2, 1))], 0)
    finished["rest-played-on"] = await play([cast.note("played on", await zoe.play_on(replay, 2, 0, "easy"))])

    founder = cast.note("waiting, with a ban and a new host", await sam.create("rest", public=True))
    heir = await cleo.join(founder.code)
    await founder.remove((await dan.join(founder.code)).seat, ban=True)
    await founder.add_bot("hard")
    await founder.configure(showdown=3, brawl=False)
    await founder.leave()
    await heir.sync()

    await server.admin("ban", eve.player)
    files = {name: await (await zoe.replay(state.proof.digest)).file() for name, state in finished.items()}
    extras = {
        "transfer": {"code": await bob.transfer(), "player": bob.player},
        "banned": {"token": dan.token, "room": founder.code},
    }
    return cast.written() | extras, files


async def _finish_games(cast, zoe, bob):
    duel = [cast.note("quick match, one asks for more", await zoe.quick_match()), await bob.quick_match()]
    finished = {"rest-rated": await play(duel)}
    await duel[0].rematch()

    duel = await cast.table("a quick fight was drawn", "rest", zoe, bob, quick="draw")
    while not await _has_a_draw(zoe, await play(duel)):
        await duel[0].start()
    finished["rest-drawn"] = duel[0].state

    (room,) = await cast.table("lost on time", "rest", bob, bots=["easy", "hard"], timer=0.05)
    await room.until(lambda: room.state.result)
    finished["rest-timeouts"] = room.state

    (room,) = await cast.table("adventure, over", "royaumes", zoe, pack=_PACK, difficulty="easy")
    await room.give_up()
    while not (await room.sync()).result:
        await room.act(await room.hint())
    finished["royaumes"] = room.state
    return finished


async def _has_a_draw(client, state):
    frames = await (await client.replay(state.proof.digest)).frames()
    return any(event.type == "quick" and event.how == "draw" for frame in frames for event in frame.events)


async def _begin_rest(cast, zoe, bob, cleo, robot, sam):
    await play(await cast.table("rated", "rest", zoe, robot, rated=True, timer=120), 1)

    rooms = await cast.table("second game, with chat and a spectator", "rest", zoe, bob, cleo, quick="draw")
    await (passer := await robot.watch(rooms[0].code)).say("beep")
    await passer.leave()
    await rooms[0].say("Bonne chance à tous ! 🍀")
    await play(rooms)
    await (await sam.watch(rooms[0].code)).say('It\'s "quoted" \\ <b>plain</b>')
    await rooms[0].start()
    await play(rooms, 4)

    rooms = await cast.table("paused", "rest", bob, cleo, open=True, timer=3600)
    await play(rooms, 1)
    await rooms[1].pause()

    host, guest = await cast.table("with a house bot, after a stand-in", "rest", cleo, bob, bots=["normal"])
    await host.stand_in(guest.seat)
    await bob.join(host.code)
    await play([host, guest], 1)

    await play(await cast.table("lesson", "rest", sam, bots=["easy"], lesson=True), 1)


async def _begin_royaumes(cast, zoe, bob):
    rooms = await cast.table("adventure for two, one gives up", "royaumes", zoe, bob, hero="mia")
    await play(rooms, 6)
    await rooms[1].give_up()
    await play(
        await cast.table("custom pack, with a house bot", "royaumes", bob, bots=["normal"], pack=_PACK), 4
    )


async def play_alone(home):
    """Starts both games in a terminal, and plays into them. Gives the cast of the solo store."""
    for game, player in {"rest": NAME, "royaumes": "Alec"}.items():
        await play_in_a_terminal("--data", home, "--name", NAME, "--game", game, until=player)
    (identity,) = home.glob("identities/*.json")
    cast = _Cast()
    async with serving(home / "solo/1") as server:
        client = cast.clients[NAME] = await server.client(token=json.loads(identity.read_bytes())["token"])
        for room in client.rooms.values():
            state = await play([cast.note(room.info.game, room)], 1)
            assert not state.result
        return cast.written()


async def visit_from_a_terminal(server, home, bot):
    await play_in_a_terminal(server.address, "--data", home, "--name", "Théo", until="Théo")
    await furtif(
        "bot", "run", bot, server.address, "--against", "easy", "--option", "pace=instant", "--data", home
    )


async def visit_from_a_browser(server):
    """Leaves a duel past its opening, a finished game, a tip read, and no setting as it was."""
    async with browsing(server) as visitors:
        zoe = await visitors.arrive(size=DESKTOP)
        await zoe.invites_friends("rest", NAME)
        code, bob = zoe.code, await server.client("Bob")
        await bob.join(code)
        await zoe.room(f"room.ask('configure', {{options: {json.dumps(_UNHURRIED)}}})")
        await zoe.tap("Start")
        await zoe.until("room.prompt")

        async def storage():
            items = await zoe.page.evaluate("({...localStorage})")
            return {key: value for key, value in items.items() if key != "drawn"}  # the tests' own counter

        (saved,) = map(json.loads, (await storage()).values())
        twin = await server.client(token=saved["token"])
        hand = (await play([twin.rooms[code], bob.rooms[code]], 2)).view.hand
        (room,) = await _Cast().table("", "rest", twin, bots=["easy"])
        await zoe.page.goto(f"{visitors.address}/?room={room.code}")
        await zoe.until("room.prompt")
        digest = (await play([room])).proof.digest
        await zoe.until("room.state.result")

        (room,) = await _Cast().table("", "royaumes", twin)
        await zoe.page.goto(f"{visitors.address}/?room={room.code}")
        prompt = await zoe.until("room.prompt")
        await zoe.tap("Continue")
        await zoe.answer_royaumes(prompt, prompt["legal"][0])

        await zoe.tap("Settings")
        for setting, value in {
            "Theme": "Dark",
            "A sound": "yes",
            "A vibration": "no",
            "Language": "Français",
        }.items():
            await zoe.page.get_by_role("group", name=setting).get_by_role("button", name=value).click()
        await zoe.page.goto(f"{visitors.address}/?room={room.code}&screen")
        await zoe.until("room.state.view")
        return {
            "localStorage": await storage(),
            "player": twin.player,
            "room": code,
            "hand": hand,
            "tokens": [twin.token, bob.token],
            "replay": digest,
        }
