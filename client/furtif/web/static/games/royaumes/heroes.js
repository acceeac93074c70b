// The heroes: a strip over the map, and the sheet from which items are used and change hands.

import { h } from "../../ui/dom.js";
import { button, Cast, closeDialog, openDialog } from "../../ui/parts.js";
import { pick, say, text } from "../../ui/texts.js";
import { glyph, portrait } from "./art.js";
import { Reading } from "./reading.js";

/** @typedef {import("../../net/room.js").Room} Room */

/** @param {P.RoyaumesView} view @param {number} [count] */
export function fragments(view, count = view.fragments) {
  const total = view.kingdoms?.length ?? 4;
  const each = Array.from({ length: total }, (_, index) =>
    h("span", { is: { missing: index >= count } }, glyph("fragment")),
  );
  return h("span.fragments", { role: "img", "aria-label": text("web.fragments", { count, total }) }, each);
}

/** @param {P.RoyaumesView} view @param {P.HeroView} hero */
function figures(view, { hearts, max_hearts, xp }) {
  const box = view.boxes.find((each) => each.xp > xp);
  const count = [h("strong", { key: hearts }, hearts), `/${max_hearts}`];
  return [
    h(
      "span.hearts",
      { is: { low: hearts <= 2 } },
      glyph("heart"),
      h("span", null, count),
      h("span.unseen", null, "♥"),
    ),
    " ",
    h("span.xp", null, say("royaumes.card.xp", { count: box ? `${xp}/${box.xp}` : xp })),
  ];
}

/** @param {Room} room @param {Reading} reading @param {number} number @param {string} id */
function gearRow(room, { view, gear, powers }, number, id) {
  const { prompt } = room;
  const kinds = number === prompt?.hero ? ["use", "give"] : ["take"];
  const actions =
    prompt?.legal.filter((each) => kinds.includes(each.type) && "item" in each && each.item === id) ?? [];
  const buttons = actions.map((action) => {
    const play = () => {
      if (action.type === "use") closeDialog();
      if (prompt) room.act(prompt, action);
    };
    return button("", say(`web.${action.type}`), play, { key: action.type, [`data-${action.type}`]: id });
  });
  const about = [
    h("strong", null, glyph(view.heroes[number].bonuses.includes(id) ? "star" : "bag"), " ", gear(id)),
    h("p.gain", null, powers(view.gear[id])),
    h("p.muted", null, pick(view.gear[id].text)),
  ];
  return h("li.row", null, h(".grow", null, about), buttons);
}

/** The sheet that was asked for comes first. @param {Room} room @param {number} first */
function sheets(room, first) {
  const { view } = room.state;
  if (view?.game !== "royaumes") return null;
  const reading = new Reading(view);
  const all = view.heroes.map((hero, number) => {
    const left = Object.entries(hero.spared)
      .map(([harm, count]) => `${count}♥ (${text(`royaumes.harm.${harm}`)})`)
      .join(", ");
    return h(
      `section.panel.stack.sheet.seat${number}`,
      null,
      h(".row", null, portrait(hero.id), h("h3.grow", null, reading.hero(number)), figures(view, hero)),
      left && h("p.muted", null, glyph("shield"), " ", say("royaumes.sheet.spared", { left })),
      h(
        "ul.seats",
        null,
        [...hero.items, ...hero.bonuses].map((id) => gearRow(room, reading, number, id)),
      ),
    );
  });
  const track = view.boxes.map(({ xp, choose }) =>
    h(
      "li",
      null,
      h("strong", null, say("royaumes.card.xp", { count: xp })),
      " ",
      choose.map(reading.gear).join(" / "),
    ),
  );
  return [
    first ? all.reverse() : all,
    track.length > 0 && [h("h3", null, say("royaumes.sheet.track")), h("ul", null, track)],
    h("p.muted", null, pick(view.story.credit)),
  ];
}

/** @param {Room} room @param {number} hero */
export const showSheets = (room, hero) =>
  openDialog(
    () => say("do.sheet"),
    () => sheets(room, hero),
  );

/** @param {import("./board.js").Table} table */
export function strip({ room, view, reading, isPresent }) {
  const cast = new Cast(room);
  const heroes = view.heroes.map((hero, number) => {
    const seat = room.info.seats.find((each) => each.seat === hero.seat);
    const absence = seat?.stand_in
      ? say("room.program")
      : seat && !seat.online && h("span.harm", null, say("room.away"));
    const isMine = hero.seat === cast.me;
    const player = h(
      "span.plays",
      { is: { mine: isMine } },
      isMine ? say("you") : h("bdi", null, absence || cast.names[hero.seat]),
    );
    const spares = Object.values(hero.spared).reduce((sum, count) => sum + count, 0);
    const shield =
      spares > 0 &&
      h("span.carried", null, glyph("shield"), h("span.unseen", null, say("book.protection")), spares);
    const bag = h(
      "span.carried",
      null,
      glyph("bag"),
      h("span.unseen", null, say("web.trade")),
      hero.items.length,
    );
    const about = h(
      "span.grow",
      null,
      h("span.who", null, reading.hero(number), " ", player),
      h("span.figures", null, figures(view, hero), " ", shield, " ", bag),
    );
    const is = {
      active: isPresent && view.heroes.length > 1 && view.active === number,
      fallen: !hero.hearts,
    };
    return button(`.hero.seat${number}`, [portrait(hero.id), about], () => showSheets(room, number), { is });
  });
  return h(".heroes", null, heroes);
}
