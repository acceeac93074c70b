// The heroes: a strip over the map, and the sheet from which items change hands.

import { h } from "../../ui/dom.js";
import { button, openDialog, pawn } from "../../ui/parts.js";
import { counted, pick, say, text } from "../../ui/texts.js";
import { Reading } from "./reading.js";

/** @typedef {import("../../net/room.js").Room} Room */

/** @param {P.HeroView} hero */
function hearts({ hearts, max_hearts }) {
  const row = Array.from({ length: max_hearts }, (_, index) => h("span", { is: { lost: index >= hearts } }, "♥"));
  return h("span.hearts", { role: "img", "aria-label": `${hearts}/${max_hearts} ♥` }, h("strong", null, hearts), row);
}

/** @param {P.RoyaumesView} view @param {P.HeroView} hero */
function xp(view, hero) {
  const box = view.boxes.find((each) => each.xp > hero.xp);
  return say("royaumes.card.xp", { count: box ? `${hero.xp}/${box.xp}` : hero.xp });
}

/** @param {number} count */
export function fragments(count) {
  return h("span.fragments", { role: "img", "aria-label": text("web.fragments", { count }) }, "◆".repeat(count) + "◇".repeat(4 - count));
}

/** @param {Room} room */
function sheets(room) {
  const { view } = room.state;
  if (view?.game !== "royaumes") return null;
  const [reading, prompt] = [new Reading(view), room.prompt];
  const all = view.heroes.map((hero, number) => {
    const gear = [...hero.bonuses, ...hero.items].map((id) => {
      const kind = number === prompt?.hero ? "give" : "take";
      const trade = prompt?.legal.find((action) => action.type === kind && action.item === id);
      const about = [h("strong", null, hero.bonuses.includes(id) && "★ ", reading.gear(id)), h("p.gain", null, reading.powers(view.gear[id])), h("p.muted", null, pick(view.gear[id].text))];
      return h("li.row", null, h(".grow", null, about), prompt && trade && button("", say(`web.${kind}`), () => room.act(prompt, trade), { "data-item": id }));
    });
    const left = Object.entries(hero.spared).map(([harm, count]) => `${text(`royaumes.harm.${harm}`)} ${count}`).join(", ");
    return h(
      "section.panel.stack",
      null,
      h(".row", null, pawn(number, pick(hero.name)), h("h3.grow", null, reading.hero(number)), xp(view, hero)),
      hearts(hero),
      left && h("p.muted", null, say("royaumes.sheet.spared", { left })),
      h("ul.seats", null, gear),
    );
  });
  const track = view.boxes.map((box) => h("li", null, h("strong", null, say("royaumes.card.xp", { count: box.xp })), " ", box.choose.map(reading.gear).join(" / ")));
  return [all, h("p", null, fragments(view.fragments)), h("h3", null, say("royaumes.sheet.track")), h("ul", null, track), h("p.muted", null, pick(view.story.credit))];
}

/** @param {Room} room */
export const showSheets = (room) => openDialog(() => say("do.sheet"), () => sheets(room));

/** @param {Room} room @param {Reading} reading */
export function strip(room, reading) {
  const { view } = reading;
  const heroes = view.heroes.map((hero, number) => {
    const about = h(".grow", null, h("p", null, reading.hero(number), h("span.muted", null, " · ", xp(view, hero), h("span.carried", null, " · ", counted("web.items", hero.items.length)))), hearts(hero));
    return button(".hero", [pawn(number, pick(hero.name)), about], () => showSheets(room), { is: { active: view.active === number } });
  });
  return h(".heroes", null, heroes);
}
