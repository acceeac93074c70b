"""Bots that are programs, written as a class of beginners would."""

import json
import shlex
import shutil
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import psutil
import pytest

from furtif.bots import players
from furtif.bots.arena.series import Referee, Series
from furtif.bots.faults import LoadFailure
from furtif.bots.loading import read_bot
from furtif.bots.players import FileBot
from furtif.bots.printed import KEPT
from furtif.bots.program import Program
from furtif.cli.commands import app
from furtif.cli.game_flags import read_setup
from furtif.system.failure import Failure
from tests.bots.samples import first_sight, program, written
from tests.support.process import FURTIF

PLAYS = """while read -r line; do {}; echo '{{"type": "yield"}}'; done"""
SIGHT = first_sight()._replace(prompt={"kind": "answer", "legal": [{"type": "block"}, {"type": "yield"}]})
SLOW = 30
"""A time limit that no program here is meant to reach."""


def shell(script):
    return read_bot(f"exec:sh -c {shlex.quote(script)}")


def answers(bot, *limits):
    with FileBot(bot, echo=False) as player:
        return [player.answer(SIGHT, limit) for limit in limits]


def until_gone(pid):
    """A killed process is gone a moment later. If it never goes, the test times out."""
    with suppress(psutil.NoSuchProcess):
        while psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.01)


@pytest.mark.parametrize(
    ("typed", "words", "name"),
    [
        ("node --no-warnings red/bot.js a.json", ["node", "--no-warnings", "red/bot.js", "a.json"], "bot"),
        ("python3 'my bots/zoé #1.py'", ["python3", "my bots/zoé #1.py"], "zoé #1"),
        ("java -cp out Sneaky", ["java", "-cp", "out", "Sneaky"], "Sneaky"),
        ("./deep weights.bin", ["./deep", "weights.bin"], "deep"),
        ("./my bot", ["./my bot"], "my bot"),
    ],
)
def test_a_command_is_split_and_named(tmp_path, monkeypatch, typed, words, name):
    monkeypatch.chdir(tmp_path)
    Path("my bot").touch()
    bot = read_bot(f"exec:{typed}")
    assert (list(bot.words), bot.name, bot._replace(label="red").name) == (words, name, "red")


def test_on_windows_a_backslash_is_part_of_a_path(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    bot = read_bot(r'exec:"C:\Program Files\node.exe" red\bot.js')
    assert bot.words == (r"C:\Program Files\node.exe", r"red\bot.js")


@pytest.mark.parametrize(
    ("typed", "told"), [("exec:", "takes a command"), ("exec:node 'a", "no closing quot")]
)
def test_a_command_that_is_none_is_refused(typed, told):
    with pytest.raises(Failure, match=told):
        read_bot(typed)


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("exec:nod bot.js", "cannot start nod bot.js: there is no program called nod"),
        ("exec:cd red && ./bot", "there is no shell"),
        ("exec:bot.js", 'try "exec:node bot.js"'),
        ("bot.js", 'give a program as "exec:node bot.js"'),
    ],
)
def test_what_cannot_be_run_says_what_to_type(tmp_path, monkeypatch, typed, told):
    monkeypatch.chdir(tmp_path)
    Path("bot.js").touch()
    with pytest.raises(LoadFailure) as failure:
        answers(read_bot(typed))
    assert (told in str(failure.value), failure.value.fault.kind) == (True, "unloadable")


def test_a_program_plays_the_very_games_of_the_same_bot_as_a_file(tmp_path):
    """Its choices hang on its seed, its events and its view, and one in five is a fault."""
    policy = """
        import json, random, sys

        def pick(hand, legal, events):
            return {"type": "no"} if random.random() < 0.2 else legal[(len(events) + ord(max(hand or "0")[0])) % len(legal)]

        def choose(view, prompt, events):
            return pick(view.hand, prompt.legal, events)

        if __name__ == "__main__":
            for line in map(json.loads, sys.stdin):
                if line["new_game"]:
                    random.seed(line["seed"])
                    events = []
                events += line["events"]
                print(json.dumps(pick(line["view"]["hand"], line["prompt"]["legal"], events)))
            open(__file__ + ".saved", "w").close()
    """  # noqa: E501
    file, games = written(tmp_path, policy, "my bot.py"), []
    for bot in (file, program(file)):
        with closing(Referee(Series(read_setup("rest", {}, None), [bot, "easy"], 3, SLOW, True))) as play:
            games.append([(each.inputs, len(each.records[0].faults)) for each in map(play, range(4))])
    assert games[0] == games[1]
    assert sum(faults for _, faults in games[0]) > 0
    assert (tmp_path / "my bot.py.saved").exists()


def test_what_it_prints_is_kept_by_decision_however_it_prints():
    noise = r"""n=$((n+1)); echo "out $n"; echo '{"score": 3}'; printf 'err \377\033[31m\033]0;x' >&2"""
    first, second = answers(shell(PLAYS.format(noise)), SLOW, SLOW)
    assert (first.action, first.fault, second.fault) == ({"type": "yield"}, None, None)
    for number, answer in enumerate((first, second), 1):
        assert answer.note.printed.replace("err \ufffd?]0;x", "", 1) == f'out {number}\n{{"score": 3}}\n'
        assert "err" in answer.note.printed


def test_of_a_flood_on_standard_error_the_start_and_the_end_are_kept():
    (answer,) = answers(shell(PLAYS.format("echo first >&2; seq 200000 >&2; echo last >&2")), SLOW)
    assert (answer.fault, answer.note.printed[:6], answer.note.printed[-5:]) == (None, "first\n", "last\n")
    assert "bytes left out" in answer.note.printed
    assert len(answer.note.printed) < KEPT + 100


def test_an_action_may_come_as_windows_writes_it():
    script = r"""while read -r line; do printf '\357\273\277{"type": "yield"}\r\n'; done"""
    assert [answer.fault for answer in answers(shell(script), SLOW, SLOW)] == [None, None]


@pytest.mark.parametrize(
    ("script", "limit", "kind", "told"),
    [
        (PLAYS.format("exec sleep 99"), 0.1, "hung", "no answer to an answer prompt in 0.1 s"),
        (f"({PLAYS.format(':')}) | sort", 0.1, "hung", "flush standard output"),
        (PLAYS.format("yes"), SLOW, "hung", "over 5,000 lines"),
        (PLAYS.format("cat /dev/zero"), SLOW, "hung", "over 256 KiB"),
        (PLAYS.format("echo Oops >&2; exit 3"), SLOW, "died", "(exit status 3)\nOops"),
        (PLAYS.format("sleep 99 & exit 0"), SLOW, "died", "go on reading"),
        (PLAYS.format("""echo '{"type": "fly"}'"""), SLOW, "illegal", 'wrote {"type": "fly"} to a'),
        ("echo SyntaxError >&2; exit 1", SLOW, "unloadable", "read its input (exit status 1)\nSyntaxError"),
    ],
)
def test_a_fault_has_its_kind_its_reason_and_its_view(script, limit, kind, told):
    (answer,) = answers(shell(script), limit)
    assert (answer.fault.kind, answer.fault.view) == (kind, SIGHT.view)
    assert told in f"{answer.fault.cause}\n{answer.fault.traceback}"
    assert answer.action in SIGHT.prompt["legal"]


def test_an_answer_that_is_not_json_costs_the_time_limit_only_once():
    first, second = answers(shell("""while read -r line; do echo "{'type': 'yield'}"; done"""), 1, None)
    assert first.fault == second.fault
    assert "it wrote {'type': 'yield'}, which is not an action in JSON" in first.fault.cause
    assert first.fault.kind == "illegal"


def test_a_slow_start_is_not_on_the_clock():
    (answer,) = answers(shell(f"sleep 1.5; {PLAYS.format(':')}"), 1)
    assert answer.fault is None


def test_a_program_that_never_reads_is_waited_for_once(tmp_path, monkeypatch):
    monkeypatch.setattr(players, "LOAD_WITHIN", 0.2)
    monkeypatch.setattr(players, "_GRACE", SLOW)
    huge = SIGHT._replace(events=[{"type": "turn"}] * 20_000)
    with FileBot(shell(f"echo $$ >> {tmp_path}/pids; exec sleep 999")) as player:
        faults = [player.answer(huge, SLOW).fault for _ in range(2)]
        (pid,) = (tmp_path / "pids").read_text().split()
        until_gone(int(pid))
    assert {(fault.kind, fault.cause.rpartition(": ")[2]) for fault in faults} == {
        ("unloadable", "it had not read its input after 0.2 s")
    }


def test_after_a_death_it_is_told_the_whole_game_again(tmp_path):
    script = PLAYS.format(f"""echo "$line" >> {tmp_path}/lines; [ $((n+=1)) = 2 ] && exit 1""")
    with FileBot(shell(script)) as player:
        for count in (1, 2, 3):
            player.answer(SIGHT._replace(events=[*range(count)]), SLOW)
    lines = map(json.loads, (tmp_path / "lines").read_text().splitlines())
    assert [(each["new_game"], each["events"]) for each in lines] == [
        (True, [0]),
        (False, [1]),
        (True, [0, 1, 2]),
    ]


@pytest.mark.parametrize("ending", ["its game ends", "it is killed"])
def test_no_process_outlives_the_arena_not_even_an_orphan(tmp_path, ending):
    then = "wait" if ending == "it is killed" else PLAYS.format(":")
    script = f"(sleep 999 & printf '%s ' $! >&2); sleep 999 & echo $! $$ >&2; {then}"
    command = [*FURTIF, "arena", f"exec:sh -c {shlex.quote(script)}", "easy", "--games", "1", "--jobs", "1"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as arena:
        orphan, child, itself = map(int, arena.stderr.readline().split())
        if ending == "it is killed":
            arena.kill()
    for pid in (orphan, child, itself):
        until_gone(pid)


@pytest.mark.parametrize("command", ["arena exec:false easy --jobs 1", "bot run exec:false"])
def test_a_program_that_does_not_start_stops_the_command_as_a_file_would(command):
    with pytest.raises(Failure, match="cannot start false: it ended before it read its input"):
        app(command.split(), standalone_mode=False)


@pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not on the PATH")
def test_a_flood_from_node_which_makes_its_pipes_non_blocking_is_no_fault():
    script = """
        require("readline").createInterface({ input: process.stdin }).on("line", () => {
          console.error("x".repeat(3e6));
          console.log(`${"y".repeat(2e5)}\\n{"type": "yield"}`);
        });
    """
    assert [answer.fault for answer in answers(Program(("node", "-e", script)), *[SLOW] * 5)] == [None] * 5
