"""Holds each message, as it leaves the server, to what the database holds at that instant."""

from collections import Counter

from furtif.games.interface import view_of
from tests.simulation.secrecy import cards_shown, hashes_in

_TOO_SOON = "was shown something that is not durable"


class Promises:
    def __init__(self, history):
        self._history = history
        self._prompts, self._take_backs = {}, Counter()

    def check(self, tab, frame, message, request):
        """`request` is the one that the message answers, if any."""
        assert self._history.secrets.isdisjoint(hashes_in(frame)), "a secret leaked before the game's end"
        kind = message["type"]
        has_cards = kind == "state" or "reel" in message or "story" in message
        assert has_cards or not cards_shown(message), "a hidden card leaked"
        if kind == "error":
            self._refusal(message, request)
        elif kind == "ok":
            self._ok(tab, message, request)
        elif kind != "listing" or message["entry"]:
            story = self._story(message["room"])
            if check := getattr(self, f"_{kind}", None):
                check(tab, story, message)

    def _story(self, code):
        assert code in self._history.rooms, _TOO_SOON
        return self._history.rooms[code]

    def _moment(self, tab, story, message):
        assert message["seq"] in story.moments, _TOO_SOON
        assert message["seq"] >= tab.rooms[message["room"]].seq, "seq went back"
        return story.moments[message["seq"]]

    def _refusal(self, error, request):
        code = error["code"]
        assert code not in ("room_broken", "bad_message", "bad_token", "bad_replay"), f"refused: {code}"
        if code != "store_failed":
            assert not request.repeats, "an action that counted was refused when sent again"
            assert code != "no_room" or not request.room_existed, "a room was lost"
            assert code != "no_replay" or request.fields["replay"] not in self._history.replays

    def _ok(self, tab, ok, request):
        fields = request.fields
        if request.kind == "act":
            stored = self._story(fields["room"]).answers.get(fields["prompt"])
            assert stored, "an acknowledged action is not durable"
            assert stored == (tab.person.id, fields["action"], ok["seq"]), "an action counted as another"
        elif request.kind in ("create", "play_on"):
            self._story(ok["room"])
        elif request.kind == "take_back":
            asked = fields["room"], tab.person.id
            self._take_backs[asked] += 1
            stored = self._story(fields["room"]).takers_back.count(tab.person.id)
            assert stored >= self._take_backs[asked], "an acknowledged take-back is not durable"
        elif request.kind == "invitation":
            self._story(ok["invitation"]["room"])
            self._history.tally["invitation"] += 1
        elif request.kind == "chat":
            assert (tab.person.id, fields["text"]) in self._story(fields["room"]).chat, _TOO_SOON
        elif request.kind == "story":
            moments = self._story(fields["room"]).moments
            for step in ok["story"]:
                assert step["seq"] in moments, _TOO_SOON
                moment = moments[step["seq"]]
                seats = [seat for player, seat in moment.holders if player == tab.person.id] or [None]
                shown = cards_shown(step)
                assert any(shown.isdisjoint(moment.hidden[seat]) for seat in seats), "a hidden card leaked"
                self._history.tally["story"] += 1
        elif request.kind == "history":
            for game in ok["games"]:
                line = tab.person.id, game["digest"], game["seat"]
                assert line in self._history.lines, "was shown another's history"
                self._history.tally["history"] += 1
        elif request.kind == "hello" and "code" in fields:
            assert fields["code"] not in request.dead_keys, "a key worked after its end"
            assert ok["player"] == tab.person.id, "a key gave another's identity"
            self._history.tally["key used"] += 1
        elif request.kind == "replay":
            assert fields["replay"] in self._history.replays, "a game in progress has a replay"

    def _state(self, tab, story, state):
        moment, seat = self._moment(tab, story, state), state["seat"]
        assert seat == moment.people.get(tab.person.id), "was shown another's seat"
        assert (state["paused"], state["waiting"]) == (moment.paused, list(moment.prompts)), _TOO_SOON
        if state["view"] is None:
            assert not moment.prompts, "a game in progress was not shown"
            return
        assert seat is None or moment.lineup[seat] == tab.person.id, "was shown another's hand"
        assert cards_shown(state).isdisjoint(moment.hidden[seat]), "a hidden card leaked"
        assert state["view"] == view_of(moment.match, seat), "was shown other cards than the journal deals"
        assert state.get("proof", {}).get("digest") == moment.digest, "was not sent the replay's digest"
        assert (state["result"] or {}).get("winners") == moment.match.winners, "was shown another result"
        may_take_back = seat in moment.face_down - moment.forfeited and not moment.paused
        assert state.get("can_take_back", False) == may_take_back, "was misled about taking a move back"
        prompt = state["prompt"]
        expected = None if seat in moment.forfeited else moment.prompts.get(seat)
        assert (prompt and prompt["id"]) == expected, "was not sent the open prompt"
        if prompt:
            meaning = seat, prompt["kind"], prompt["legal"]
            assert self._prompts.setdefault((state["room"], prompt["id"]), meaning) == meaning, (
                "a prompt's id recurred"
            )
            assert prompt["legal"] == list(moment.match.decisions[seat].legal), "was offered other actions"
            self._history.tally["race"] += prompt["race"]

    def _committed(self, tab, story, committed):
        assert committed["seat"] not in self._moment(tab, story, committed).prompts

    def _deal(self, tab, story, deal):
        assert deal["commitment"] in story.commitments, _TOO_SOON

    def _room(self, tab, story, info):
        assert info["games"] <= story.table.finished[info["game"]], _TOO_SOON

    def _chat(self, tab, story, line):
        assert story.chat[line["line"] - 1 : line["line"]] == [(line["player"], line["text"])], _TOO_SOON
