// Events as sentences that say why.

import { h, joined } from "../dom.js";
import { interruption } from "../endings.js";
import { counted, listed, say, text } from "../texts.js";
import { written } from "./cards.js";

/** @typedef {import("../dom.js").Child} Child */

/** The lines for one state's events. @param {import("../parts.js").Cast} cast @param {P.Event[]} all @returns {(() => Child)[]} */
export function story(cast, all) {
  const over = all.at(-1)?.type === "won";
  const events = all.filter((event) => !(over && (event.type === "drew" || event.type === "reshuffled")));
  const moves = events.filter((event) => event.type === "moved");
  const crossings = events.filter((event) => event.type === "crossed").filter((event) => event.how !== "showdown");
  const battles = events.filter((event) => event.type === "battle");

  /** The one crossing that explains a battle, so that both are told in one sentence. @param {P.BattleBegan} battle */
  const duel = ({ crossers }) => crossings.find(({ seat, other }) => crossers.length === 2 && crossers.includes(seat) && crossers.includes(other));

  /** @param {P.Crossed} crossing */
  const crossed = ({ seat, other, how }) => {
    const [fast, slow] = [seat, other].map((each) => moves.find((move) => move.seat === each));
    const values = { name: cast.name(seat), other: cast.name(other), square: fast?.end, fast: fast?.momentum, slow: slow?.momentum };
    return say(`rest.log.${how}`, values, cast.me === seat ? "you" : cast.me === other && "on_you");
  };

  /** @param {P.Moved} move */
  const moved = ({ seat, card, start, end, momentum }) =>
    say(`rest.log.${momentum ? "moved" : card ? "stayed" : "no_card"}`, { name: cast.orYou(seat), card: written(card ? [card] : []), start, end });

  /** @param {P.Drew} draw */
  const drew = ({ seat, cards, count, due }) => {
    const values = { name: cast.name(seat), cards: cards.length ? written(cards) : counted("rest.log.count", count) };
    const draw = say("rest.log.drew", values, seat === cast.me ? "you" : cards.length > 0 && cast.me !== null && "seen");
    return count < due ? say("rest.log.short", { draw }) : draw;
  };

  /** @param {P.BattleBegan} battle */
  const began = (battle) => {
    const crossing = duel(battle);
    const cause = crossing
      ? crossed(crossing)
      : say("rest.log.battle", { names: listed(battle.crossers.map(cast.orYou)), momentum: battle.momentum.join(` ${text("rest.log.against")} `) });
    const line = battle.leaders.length > 1 ? say("rest.log.tied", { cause }) : cast.does("rest.log.leads", battle.leaders[0], { cause });
    return [h("strong", null, line), battle.bystanders.map((seat) => [" ", cast.does("rest.log.brawl", seat)])];
  };

  /** @param {P.Event} event @param {number} index @returns {Child} */
  const told = (event, index) => {
    const first = events[index - 1]?.type !== event.type;
    switch (event.type) {
      case "dealt":
        return h("span.divider", null, say("rest.log.dealt"));
      case "turn":
        return [h("span.divider", null, say("rest.turn", { turn: event.turn })), event.showdown && [" ", h("strong", null, say("rest.log.showdown"))]];
      case "placed":
        return events[0].type !== "dealt" && cast.does("rest.log.placed", event.seat, { square: event.square });
      case "shown":
        return cast.does("rest.log.shown", event.seat, { card: written([event.card]) });
      case "moved":
        return first && say("rest.log.moves", { moves: joined(moves.map(moved), " · ") });
      case "crossed":
        return crossings.includes(event) && !battles.some((battle) => duel(battle) === event) && [crossed(event), "."];
      case "dodged":
        return cast.does(event.seats.length ? "rest.log.dodged" : "rest.log.no_dodge", event.seat, { others: listed(event.seats.map(cast.orYou)) });
      case "drew": {
        const end = events.findIndex((each, at) => at > index && each.type !== "drew");
        const draws = events.slice(index, end < 0 ? undefined : end).filter((each) => each.type === "drew");
        return first && say(`rest.log.${event.why}`, { draws: joined(draws.map(drew), ", ") });
      }
      case "reshuffled":
        return say("rest.log.reshuffled");
      case "battle":
        return began(event);
      case "quick":
        return cast.does(`rest.log.quick.${event.how}`, event.seat);
      case "struck":
        return cast.does(event.lead ? "rest.log.led" : "rest.log.answered", event.seat, { cards: written(event.cards) });
      case "blocked":
        return cast.does("rest.log.blocked", event.seat, { cards: written([event.card]) });
      case "wounded": {
        const line = cast.does(event.to_beat.length ? "rest.log.wounded" : "rest.log.disarmed", event.seat, { cards: written(event.to_beat) });
        return h("span.harm", null, line, event.out && [" ", cast.does("rest.log.out", event.seat)]);
      }
      case "won":
        return h("strong", null, cast.does("room.won", event.seat));
      case "timeout":
        return cast.does("room.timeout", event.seat);
    }
    return interruption(cast, event);
  };

  return events.flatMap((event, index) => (told(event, index) ? [() => told(event, index)] : []));
}
