// A room before its first game: the invitation, the seats, the options and the chat.

import { go } from "../net/route.js";
import { isScreen } from "../net/session.js";
import { bubbles, chatPanel } from "../ui/chat.js";
import { h } from "../ui/dom.js";
import { button } from "../ui/parts.js";
import { rulesButton } from "../ui/rules.js";
import { roomTitle, shell } from "../ui/shell.js";
import { counted, say } from "../ui/texts.js";
import { broughtPack } from "./gate.js";
import { seeking } from "./ladder.js";
import { invite, joinPanel, leaveButton, options, seats } from "./seats.js";
import { nextStep } from "./steps.js";

/** @param {import("../net/room.js").Room} room */
export function waitingRoom(room) {
  const { info } = room;
  const title = roomTitle(info.game, [
    room.code,
    info.spectators > 0 && !isScreen && counted("room.spectators", info.spectators),
  ]);
  if (isScreen) return shell(title, null, h("main.waiting.screen", null, joinPanel(room), seats(room)));
  if (info.quick_match && room.me && info.status === "waiting") return shell(title, null, seeking(room));
  const edit = room.isHost && button("", say("editor.back"), () => go("editor"));
  const pack =
    info.pack && info.pack.id === info.options.pack && h(".panel.stack", null, broughtPack(info.pack), edit);
  const main = h(
    "main.waiting",
    null,
    h(".stack", null, pack, invite(room), seats(room)),
    h(".stack", null, options(room), h(".panel", null, chatPanel(room)), leaveButton(room)),
  );
  const rules = rulesButton(info.game, info.options);
  const isTyping = document.activeElement?.id === "chat";
  return shell(title, rules, [
    main,
    h("section.next-step", null, !isTyping && bubbles(room), nextStep(room)),
  ]);
}
