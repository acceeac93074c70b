// A challenge, as each side sees it. It is shown under the bar, on every screen.

import { accept, challenges, decline, isMine, openChallenges, otherSide, send } from "../net/challenges.js";
import { route } from "../net/route.js";
import { speak, yourTurn } from "./alerts.js";
import { h, joined } from "./dom.js";
import { button, iconButton } from "./parts.js";
import { say } from "./texts.js";

/** @param {{rating: number | null, provisional?: boolean}} rated */
export function ratingOf({ rating, provisional }) {
  return rating === null ? say("challenge.unrated") : `${rating}${provisional ? "?" : ""}`;
}

/** @param {P.Challenge} challenge */
function sentence(challenge) {
  const [other, { status }] = [otherSide(challenge), challenge];
  const name = h("strong", null, h("bdi", null, other.name));
  if (status !== "open") {
    return say(status === "expired" && !isMine(challenge) ? "challenge.missed" : `challenge.${status}`, {
      name,
    });
  }
  if (isMine(challenge)) return say("challenge.sent", { name });
  const facts = joined([other.program && say("room.program"), ratingOf(other)], ", ");
  return say("challenge.received", { name: [name, " (", facts, ")"], game: say(`game.${challenge.game}`) });
}

/** @param {P.Challenge} challenge */
export function announceChallenge(challenge) {
  speak(sentence(challenge));
  if (challenge.status === "open" && !isMine(challenge)) yourTurn();
}

/** @param {import("../net/challenges.js").Challenge} challenge */
function card(challenge) {
  const count = Math.max(0, Math.ceil((challenge.expires - performance.now()) / 1000));
  const terms = [
    say(isMine(challenge) ? "challenge.then" : "challenge.stakes"),
    " ",
    say("challenge.seconds", { count }),
  ];
  return h(
    ".notice.challenge",
    { key: challenge.challenge },
    h("p", null, sentence(challenge)),
    h("p.muted", null, terms),
    h(
      ".row",
      null,
      button(".grow", say(isMine(challenge) ? "challenge.withdraw" : "challenge.decline"), () =>
        decline(challenge),
      ),
      !isMine(challenge) && button(".grow.primary", say("challenge.accept"), () => accept(challenge)),
    ),
  );
}

/** @param {P.Challenge} challenge */
function outcome(challenge) {
  const dismiss = iconButton("close", "do.close", () => (challenges.ended = null));
  const challengeBack = () => send({ player: challenge.challenger.player });
  const wasMissed = challenge.status === "expired" && !isMine(challenge) && !route.needsName;
  return h(
    ".notice",
    { key: challenge.challenge },
    h(".row", null, h("p.grow", null, sentence(challenge)), dismiss),
    wasMissed && button("", say("challenge.back"), challengeBack),
  );
}

/** A table has room only for what cannot wait. @param {boolean} isAtTable */
export function challengeNotices(isAtTable) {
  const { ended } = challenges;
  const showsOutcome = ended && (!isAtTable || isMine(ended));
  return [...openChallenges().map(card), ...(showsOutcome ? [outcome(ended)] : [])];
}
