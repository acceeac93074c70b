// Runs the shared cases through the web client's own modules. Each export takes one case.

const base = document.querySelector("script[type=module]").src;
const load = (path) => import(new URL(path, base));

const { draw } = await load("ui/dom.js");
const { Witness } = await load("net/fairness.js");
const { Cast } = await load("ui/parts.js");
const { framesOf, unpatcher } = await load("net/patches.js");
const { save } = await load("net/saved.js");
const { hashOf, shuffler } = await load("net/shuffle.js");
const { loadTexts } = await load("ui/texts.js");
const rest = await load("games/rest/story.js");
const royaumes = await load("games/royaumes/story.js");
const { chapterPages } = await load("games/royaumes/pages.js");
const royaumesBoard = await load("games/royaumes/board.js");
const { Reading } = await load("games/royaumes/reading.js");

await loadTexts();

export const hash = ({ text, times }) => hashOf(text.repeat(times));

export function shuffle({ seed, orders }) {
  const shuffled = shuffler(seed);
  return orders.map((order) => shuffled([...order.keys()]));
}

export function unpatch({ frames, reel }) {
  if (reel) return JSON.stringify(framesOf(JSON.parse(reel)));
  const whole = unpatcher();
  const texts = frames.map((frame) => {
    const message = whole(JSON.parse(frame));
    const text = JSON.stringify(message);
    // The page changes the states that it is given, which must not reach the next ones.
    for (const player of message.view?.players ?? []) player.committed = "changed";
    return text;
  });
  return `[${texts}]`;
}

export function checkDeal({ entropy, messages, savedDeals = {} }) {
  save({ deals: savedDeals, unspent: Object.fromEntries(entropy.map((each) => [hashOf(each), each])) });
  let witness = null;
  let info = null;
  for (const message of messages) {
    if (message.type === "room") info = message;
    else if (message.type === "state") witness.see(message, info);
    else if (witness?.deal.commitment === message.commitment) witness.seeAgain(message);
    else witness = new Witness(message, witness);
  }
  return witness.check && { verdict: witness.check.verdict, left_out: witness.check.leftOut };
}

/** The text of what is drawn, with a sign for each suit's picture and a space after each block. */
function textOf(description) {
  const element = document.createElement("div");
  draw(element, [description]);
  for (const [suit, sign] of Object.entries({ S: "♠", H: "♥", D: "♦", C: "♣" })) {
    for (const card of element.querySelectorAll(`.suit${suit}`)) card.append(sign);
  }
  for (const block of element.querySelectorAll("h3, p")) block.append(" ");
  return element.textContent;
}

export function narrate({ names, state }) {
  const { seat, view, events, result } = state;
  if (view.game === "rest") {
    const cast = new Cast({ info: { lineup: names }, seat });
    return { log: rest.story(cast, events).map((line) => textOf(line())), page: [] };
  }
  const reading = new Reading(view);
  const { director } = royaumesBoard;
  const start = { ...director.blank(view), chapters: view.fragments };
  const picture = director.direct(start, events).end;
  const page = chapterPages({ picture, view, reading, present: reading });
  // The dock shows this.
  if (result) page.push(royaumesBoard.verdict({ state }));
  return { log: events.map((event) => textOf(royaumes.told(reading, event))), page: page.map(textOf) };
}
