// Starts the page, and turns what the server says into the log, speech and alerts.

import { boardOf, loadBoard } from "./games/boards.js";
import { forgetChallenges, takeChallenge } from "./net/challenges.js";
import { forgetExit, noteExitsOf } from "./net/exits.js";
import { restoreToken } from "./net/identity.js";
import { arrive, follow, isHome, looking, route, takeHistoryMove } from "./net/route.js";
import { session } from "./net/session.js";
import { upgradeIfSafe } from "./net/upgrade.js";
import { awaitingHost, noteHandover } from "./screens/claiming.js";
import { editing } from "./screens/editing.js";
import { askName, barred, connecting, notLoaded, shutOut } from "./screens/gate.js";
import { takeLeft } from "./screens/going.js";
import { fetchHistory } from "./screens/history.js";
import { home } from "./screens/home.js";
import { fetchLadder, followRating } from "./screens/ladder.js";
import { noteDate } from "./screens/mygames.js";
import { currentProjector, replay } from "./screens/replay.js";
import { applyTheme } from "./screens/settings.js";
import { table } from "./screens/table.js";
import { waitingRoom } from "./screens/waiting.js";
import { speak, yourTurn } from "./ui/alerts.js";
import { takeBroadcast } from "./ui/broadcast.js";
import { announceChallenge } from "./ui/challenges.js";
import { announce } from "./ui/chat.js";
import { draw, drawWith, h, redraw } from "./ui/dom.js";
import { announceNews } from "./ui/news.js";
import { reportInterruption } from "./ui/notices.js";
import { notifyOfArrival, notifyOfTurns } from "./ui/notifications.js";
import { Cast } from "./ui/parts.js";
import { isMuted, myClaim } from "./ui/people.js";
import { pressKey, stageOf, stageStep } from "./ui/staging.js";
import { absentees } from "./ui/stakes.js";
import { has, loadTexts, say, text } from "./ui/texts.js";
import { keepAwake } from "./ui/wakelock.js";

function current() {
  const room = session.rooms.get(route.code);
  return room?.whole ? room : null;
}

/** @param {import("./net/room.js").Room | null} room */
function screen(room) {
  const projector = currentProjector();
  if (session.shutOut) return shutOut();
  if (projector) return replay(projector);
  if (route.editor !== null) return editing();
  if (!route.code) return home();
  if (route.needsName) return askName();
  if (route.barred) return barred();
  if (!room) return connecting();
  const board = loadBoard(room.state.view?.game ?? room.info.game);
  if (myClaim(room)) return awaitingHost(room);
  if (!room.state.view) return waitingRoom(room);
  stageOf(room);
  return typeof board === "object" ? table(room, board) : notLoaded(board);
}

const NEXT_FOCUS = [
  "dialog button",
  ".dock .direct",
  ".dock .primary",
  ".offers",
  ".next-step .primary",
  "main .primary",
];

let announced = "";
let wasPlaying = false;

function render() {
  const room = current();
  // A scene that nobody watches would still be heard.
  for (const each of session.rooms.values()) if (each !== room && each.stage?.isPlaying) each.stage.skip();
  const focused = document.activeElement;
  draw(/** @type {Element} */ (document.getElementById("app")), screen(room));
  // Only a focus whose element is gone is moved, so that a keyboard does not start again from the top.
  if (focused && !focused.isConnected && document.activeElement === document.body) {
    const next = NEXT_FOCUS.map((each) => document.querySelector(each)).find(Boolean);
    if (next instanceof HTMLElement) next.focus({ preventScroll: true });
  }
  const playing = room?.info.status === "playing";
  if (playing && !wasPlaying) scrollTo(0, 0);
  wasPlaying = playing;
  const prompt = room?.stage?.isPlaying ? null : room?.prompt;
  document.title = prompt ? `● ${text("web.your_turn")} · Furtif` : "Furtif";
  if (room && (!room.state.view || boardOf(room))) room.story.catchUp(() => boardOf(room)?.narrate);
  notifyOfTurns();
  keepAwake(room);
  upgradeIfSafe(room, isHome());
  // The question is spoken after the lines that lead to it.
  if (room && prompt && !room.story.isCatchingUp && announced !== room.promptKey) {
    announced = room.promptKey;
    speak([
      prompt.advice && [say(`lesson.${prompt.advice.step}`), " "],
      boardOf(room)?.question(room, prompt),
    ]);
    // Not for the next step of one's own turn, which needs no calling back.
    if (!room.state.events.some((event) => "hero" in event && event.hero === prompt.hero)) yourTurn();
  }
}

session.looking = looking;
session.onBroadcast = takeBroadcast;
session.onWelcome = () => {
  if (session.welcome) noteExitsOf(session.welcome);
  forgetChallenges();
  arrive();
};
session.onLadderNews = (message) => {
  if (message.type === "ladder_changed") fetchLadder();
  else if (takeChallenge(message)) announceChallenge(message);
};
session.onMessage = (message, room) => {
  const here = room.code === route.code;
  /** @param {() => import("./ui/dom.js").Child} line */
  const tell = (line) => {
    room.note(line);
    if (here) speak(line());
  };
  /** @param {number} seq @param {P.Event[]} events */
  const tellStep = (seq, events) => {
    // What comes before the game's files is told from the story, once they are there.
    if (room.state.view && !boardOf(room)) room.story.doubt();
    stageStep(room, events, here);
    for (const { line } of room.story.add(seq, events, boardOf(room)?.narrate)) if (here) speak(line());
  };
  if (message.type === "state") {
    tellStep(message.seq, message.events);
    boardOf(room)?.takeState?.(room);
    noteDate(room);
    if (room.wentBack && here) session.complaint = text("room.went_back");
    room.wentBack = false;
    if (message.proof && message.events.length && isHome()) fetchHistory();
    followRating(room, here);
    if (!here) reportInterruption(room);
  } else if (message.type === "committed") {
    tellStep(message.seq, message.timeout ? [{ type: "timeout", seat: message.seat }] : []);
  } else if (message.type === "chat" && !isMuted(message.player)) {
    if (here) speak(`${message.name}: ${message.text}`);
    announce(message, here && !room.story.isOpening);
  } else if (message.type === "pointed" && here) speak(new Cast(room).does("web.points", message.seat));
  else if (message.type === "left") takeLeft(message, room);
  else if (message.type === "room") {
    forgetExit(room.code);
    noteHandover(room);
    for (const notice of message.notices) {
      // A forfeit has its own line in the story.
      if (notice.what === "forfeited" || !has(`notice.${notice.what}`)) continue;
      const line = () => say(`notice.${notice.what}`, { name: h("bdi", null, notice.name) });
      tell(() => h("span.muted", null, line()));
      announceNews(room, notice, line);
      notifyOfArrival(room, notice);
    }
  }
};

// A held Enter or Space presses once.
addEventListener(
  "keydown",
  (event) =>
    event.repeat &&
    event.target instanceof HTMLButtonElement &&
    ["Enter", " "].includes(event.key) &&
    event.preventDefault(),
);
addEventListener("keydown", (event) => pressKey(event, current()));
document.addEventListener("visibilitychange", redraw);
addEventListener("popstate", takeHistoryMove);
setInterval(() => {
  const prompt = current()?.prompt;
  if (prompt && (prompt.ms_left !== null || prompt.race)) redraw();
}, 100);
setInterval(
  () => [...session.rooms.values()].some((room) => room.whole && absentees(room).length) && redraw(),
  250,
);

applyTheme();
await Promise.all([loadTexts(), restoreToken()]);
follow();
drawWith(render);
