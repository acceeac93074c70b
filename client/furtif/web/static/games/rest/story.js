// Events as sentences that say why: for the log, and for the caption under the table.

import { h, joined } from "../../ui/dom.js";
import { interruption } from "../../ui/endings.js";
import { counted, listed, say, text } from "../../ui/texts.js";
import { written } from "./cards.js";

/** @typedef {import("../../ui/dom.js").Child} Child @typedef {import("../../ui/parts.js").Cast} Cast */

/** Words the events of one state. A sentence may draw on several of them. */
export class Narrator {
  #cast;
  #events;
  #moves;
  #crossings;

  /** @param {Cast} cast @param {P.Event[]} events */
  constructor(cast, events) {
    this.#cast = cast;
    this.#events = events;
    this.#moves = events.filter((event) => event.type === "moved");
    this.#crossings = events
      .filter((event) => event.type === "crossed")
      .filter(({ how }) => how !== "showdown");
  }

  /** The one crossing that explains a battle, so that both are told in one sentence. @param {P.BattleBegan} battle */
  #duel({ crossers }) {
    if (crossers.length !== 2) return undefined;
    return this.#crossings.find(({ seat, other }) => crossers.includes(seat) && crossers.includes(other));
  }

  /** @param {P.Crossed} crossing */
  #crossed({ seat, other, how }) {
    const cast = this.#cast;
    const [fast, slow] = [seat, other].map((each) => this.#moves.find((move) => move.seat === each));
    const names = { name: cast.name(seat), other: cast.name(other) };
    const values = { ...names, square: fast?.end, fast: fast?.momentum, slow: slow?.momentum };
    return say(`rest.log.${how}`, values, cast.me === seat ? "you" : cast.me === other && "on_you");
  }

  /** @param {P.Drew} draw */
  #drew({ seat, cards, count, due }) {
    const cast = this.#cast;
    const values = {
      name: cast.name(seat),
      cards: cards.length ? written(cards) : counted("rest.log.count", count),
    };
    const draw = say(
      "rest.log.drew",
      values,
      seat === cast.me ? "you" : cards.length > 0 && cast.me !== null && "seen",
    );
    return count < due ? say("rest.log.short", { draw }) : draw;
  }

  /** @param {P.BattleBegan} battle */
  #began(battle) {
    const cast = this.#cast;
    const crossing = this.#duel(battle);
    const momentum = battle.momentum.join(` ${text("rest.log.against")} `);
    const names = listed(battle.crossers.map(cast.orYou));
    const cause = crossing ? this.#crossed(crossing) : say("rest.log.battle", { names, momentum });
    const line =
      battle.leaders.length > 1
        ? say("rest.log.tied", { cause })
        : cast.does("rest.log.leads", battle.leaders[0], { cause });
    return [
      h("strong", null, line),
      battle.bystanders.map((seat) => [" ", cast.does("rest.log.brawl", seat)]),
    ];
  }

  moves() {
    const moves = this.#moves.map(({ seat, card, start, end, momentum }) => {
      const values = { name: this.#cast.orYou(seat), card: written(card ? [card] : []), start, end };
      return say(`rest.log.${momentum ? "moved" : card ? "stayed" : "no_card"}`, values);
    });
    return say("rest.log.moves", { moves: joined(moves, " · ") });
  }

  /** All of them in one sentence. */
  crossings() {
    if (this.#crossings.length === 1) return [this.#crossed(this.#crossings[0]), "."];
    const seats = new Set(this.#crossings.flatMap(({ seat, other }) => [seat, other]));
    return say("rest.scene.crossings", { names: listed([...seats].map(this.#cast.orYou)) });
  }

  /** At a large table, only the draws whose cards the reader sees are spelt out. @param {P.Drew[]} draws */
  ki(draws) {
    const told = draws.length > 2 ? draws.filter((draw) => draw.cards.length) : draws;
    if (told.length)
      return say("rest.scene.ki", {
        draws: joined(
          told.map((draw) => this.#drew(draw)),
          ", ",
        ),
      });
    return say("rest.scene.ki.unseen", { names: listed(draws.map(({ seat }) => this.#cast.name(seat))) });
  }

  /** With whose blow it was. @param {P.Wounded} wound @param {number | null} striker */
  wound(wound, striker) {
    const cast = this.#cast;
    if (striker === null || !wound.to_beat.length) return this.line(wound);
    const values = { name: cast.name(wound.seat), other: cast.name(striker), cards: written(wound.to_beat) };
    const line = say(
      "rest.scene.wounded",
      values,
      cast.me === wound.seat ? "you" : cast.me === striker && "by_you",
    );
    return h("span.harm", null, line, wound.out && [" ", cast.does("rest.log.out", wound.seat)]);
  }

  /** Nothing for an event that another's sentence covers. @param {P.Event} event @returns {Child} */
  line(event) {
    const [cast, events] = [this.#cast, this.#events];
    const index = events.indexOf(event);
    const isFirst = events[index - 1]?.type !== event.type;
    const isOver = events.at(-1)?.type === "won";
    switch (event.type) {
      case "dealt":
        return h("span.divider", null, say("rest.log.dealt"));
      case "turn":
        return [
          h("span.divider", null, say("rest.turn", { turn: event.turn })),
          event.showdown && [" ", h("strong", null, say("rest.log.showdown"))],
        ];
      case "placed":
        return (
          events[0].type !== "dealt" && cast.does("rest.log.placed", event.seat, { square: event.square })
        );
      case "shown":
        return cast.does("rest.log.shown", event.seat, { card: written([event.card]) });
      case "moved":
        return isFirst && this.moves();
      case "crossed": {
        const isDuel = events.some((each) => each.type === "battle" && this.#duel(each) === event);
        return this.#crossings.includes(event) && !isDuel && [this.#crossed(event), "."];
      }
      case "dodged":
        return cast.does(event.seats.length ? "rest.log.dodged" : "rest.log.no_dodge", event.seat, {
          others: listed(event.seats.map(cast.orYou)),
        });
      case "drew": {
        const end = events.findIndex((each, at) => at > index && each.type !== "drew");
        const draws = events.slice(index, end < 0 ? undefined : end).filter((each) => each.type === "drew");
        return (
          isFirst &&
          !isOver &&
          say(`rest.log.${event.why}`, {
            draws: joined(
              draws.map((draw) => this.#drew(draw)),
              ", ",
            ),
          })
        );
      }
      case "reshuffled":
        return !isOver && say("rest.log.reshuffled");
      case "battle":
        return this.#began(event);
      case "quick":
        return cast.does(`rest.log.quick.${event.how}`, event.seat);
      case "struck":
        return cast.does(event.lead ? "rest.log.led" : "rest.log.answered", event.seat, {
          cards: written(event.cards),
        });
      case "blocked":
        return cast.does("rest.log.blocked", event.seat, { cards: written([event.card]) });
      case "wounded": {
        const line = cast.does(event.to_beat.length ? "rest.log.wounded" : "rest.log.disarmed", event.seat, {
          cards: written(event.to_beat),
        });
        return h("span.harm", null, line, event.out && [" ", cast.does("rest.log.out", event.seat)]);
      }
      case "won":
        return h("strong", null, cast.does("room.won", event.seat));
      case "timeout":
        return cast.does("room.timeout", event.seat);
    }
    return interruption(cast, event);
  }
}

/** The log's lines for one state's events. @param {Cast} cast @param {P.Event[]} events */
export function story(cast, events) {
  const narrator = new Narrator(cast, events);
  return events.filter((event) => narrator.line(event)).map((event) => () => narrator.line(event));
}
