// A player's part in a deal: pledge, reveal, and at the end check. docs/deals.md says what that proves.
// It is all saved, so that it outlives a reload and either of two tabs can reveal. The table screen
// has no part in a deal, and must not touch the notes of a player whose browser it shares.

import { isScreen, latest, save } from "./saved.js";
import { hashOf, hex, shuffler } from "./shuffle.js";

const UNSPENT_KEPT = 300;
const DEALS_KEPT = 30;
const HAND_SIZE = 5;
const REST = [..."A23456789TJQK"].flatMap((rank) => [..."SHDC"].map((suit) => rank + suit));
const KINGDOM = [...Array.from({ length: 12 }, (_, index) => String(index + 1)), "jack", "queen", "king", "joker"];

/**
 * In 4 Royaumes: each card seen before the first reshuffle, with how many had then left the deck.
 * @typedef {{seat: number | null, seats?: number, hand: string[], shown: string[]} | {retries: number, turnedUp: Record<string, number>}} Opening
 */
/** @typedef {{bound: string, entropy?: string, redealt: boolean, flawed?: boolean, opening?: Opening}} Notes */
/** @typedef {{verdict: "fair" | "partial" | "redealt" | "failed", leftOut: string[]}} Check */

/** @template T @param {Record<string, T>} record @param {number} most */
const newest = (record, most) => Object.fromEntries(Object.entries(record).slice(-most));
/** JSON with sorted keys, since their order means nothing. @param {unknown} value */
const sortedJson = (value) => JSON.stringify(value, (_, each) => (each?.constructor === Object ? Object.fromEntries(Object.entries(each).sort()) : each));
/** @param {unknown} a @param {unknown} b */
const same = (a, b) => sortedJson(a) === sortedJson(b);

const savedDeals = () => (isScreen ? {} : latest("deals"));

export function pledge() {
  const entropy = hex(crypto.getRandomValues(new Uint32Array(8)));
  save({ unspent: newest({ ...latest("unspent"), [hashOf(entropy)]: entropy }, UNSPENT_KEPT) });
  return hashOf(entropy);
}

/** Entropy is spent on one deal only. @param {P.Deal} deal */
function spendOn({ pledges }) {
  const unspent = Object.entries(latest("unspent"));
  save({ unspent: Object.fromEntries(unspent.filter(([hash]) => !pledges.includes(hash))) });
  return unspent.find(([hash]) => pledges.includes(hash))?.[1];
}

/** The deal's hash, then the one that version 0.1.0 saved. @param {P.Deal} deal */
const hashesOf = (deal) => [sortedJson, JSON.stringify].map((write) => hashOf(write({ ...deal, open: null })));

/** Follows one deal, from its announcement to its proof. */
export class Witness {
  /** @type {Check | null} */
  check = null;
  /** @type {Notes} */
  notes;
  #began = false;
  #wasPlayed = false;

  /** @param {P.Deal} deal @param {Witness | null} before */
  constructor(deal, before) {
    this.deal = deal;
    // A server that learns the entropy, dislikes the cards and deals again has chosen among decks.
    const redealt = Boolean(deal.open && before?.notes.entropy && !before.check && !before.#wasPlayed);
    this.notes = savedDeals()[deal.commitment] ?? { bound: hashesOf(deal)[0], redealt };
    if (!isScreen) this.#note({ entropy: this.notes.entropy ?? spendOn(deal) });
    this.seeAgain(deal);
  }

  /** @param {P.Deal} deal */
  seeAgain(deal) {
    this.#began ||= !deal.open;
    if (!hashesOf(deal).includes(this.notes.bound)) this.#note({ flawed: true });
  }

  /** @param {P.State} state @param {P.RoomInfo} info */
  see(state, info) {
    const { view } = state;
    // On a reconnection, a push that was on its way can come before the room's own description.
    if (this.check || !view || (!state.result && info?.status !== "playing")) return;
    if (state.result) {
      // Or else it is the result of the game before.
      if (this.#began) this.check = this.#judge(state.proof);
      return;
    }
    this.#began = this.#wasPlayed = true;
    if (!this.#isAsAnnounced(state, info)) this.#note({ flawed: true });
    if (view.game === "royaumes") this.#noteTiles(view);
    else if (view.turn === 1 && view.phase === "move") this.#noteOpening(view);
  }

  /** A spectator's opening has no hand, so it never replaces a player's. @param {P.RestView} view */
  #noteOpening({ seat, players, hand }) {
    this.#note({});
    if (seat === null && this.notes.opening) return;
    this.#note({ opening: { seat, seats: players.length, hand, shown: players.flatMap((player) => player.pyre) } });
  }

  /** @param {P.RoyaumesView} view */
  #noteTiles({ turn, fragments, retries, tiles }) {
    const opening = this.notes.opening ?? (turn === 1 ? { retries, turnedUp: {} } : null);
    if (!opening || !("turnedUp" in opening) || fragments || retries !== opening.retries) return;
    const turnedUp = { ...Object.fromEntries(tiles.map((tile) => [tile.id, tiles.length - 1])), ...opening.turnedUp };
    if (!same(turnedUp, opening.turnedUp)) this.#note({ opening: { retries, turnedUp } });
  }

  /** @param {Partial<Notes>} changes */
  #note(changes) {
    const { commitment } = this.deal;
    const deals = savedDeals();
    this.notes = { ...this.notes, ...deals[commitment], ...JSON.parse(JSON.stringify(changes)) };
    if (!isScreen) save({ deals: newest({ ...deals, [commitment]: this.notes }, DEALS_KEPT) });
  }

  /** @param {P.State} state @param {P.RoomInfo} info */
  #isAsAnnounced({ seat }, info) {
    const [{ deal }, mine] = [this, this.notes.entropy && hashOf(this.notes.entropy)];
    const places = deal.pledges.flatMap((each, place) => (each === mine ? [place] : []));
    const seated = !places.length || seat === null || same(places, [seat]);
    return seated && same([info.game, info.options, info.lineup], [deal.game, deal.options, deal.lineup]);
  }

  /** @param {P.Proof | null | undefined} proof @returns {Check} */
  #judge(proof) {
    this.#note({});
    const [{ deal }, { entropy, flawed, redealt }] = [this, this.notes];
    const opening = deal.options.lesson && deal.lineup.length === 2 ? undefined : this.notes.opening;
    if (flawed || !proof || !isCommittedTo(deal, proof) || (opening && !follows(opening, deal, proof.seed))) return { verdict: "failed", leftOut: [] };
    const leftOut = deal.lineup.filter((_, seat) => deal.pledges[seat] && !proof.entropy[seat]);
    const sawOwnCards = opening && !("seat" in opening && opening.seat === null);
    // Whoever can read the secret and the others' entropy chooses between two decks by revealing or not.
    const whole = sawOwnCards && entropy && proof.entropy.includes(entropy) && !leftOut.length;
    return { verdict: redealt ? "redealt" : whole ? "fair" : "partial", leftOut };
  }
}

/** @param {P.Deal} deal @param {P.Proof} proof */
function isCommittedTo({ commitment, pledges }, { secret, entropy, seed }) {
  const pledged = entropy.length === pledges.length && entropy.every((each, seat) => each === null || hashOf(each) === pledges[seat]);
  return secret !== null && hashOf(secret) === commitment && pledged && seed === hashOf([secret, ...entropy].join(":"));
}

/** @param {Opening} opening @param {P.Deal} deal @param {string} seed */
function follows(opening, { lineup }, seed) {
  const shuffled = shuffler(seed);
  if ("turnedUp" in opening) {
    const deck = ["0", ...shuffled(KINGDOM), "ace"];
    return Object.entries(opening.turnedUp).every(([card, count]) => deck.slice(0, count + 1).includes(card));
  }
  const { seat, seats = lineup.length, hand, shown } = opening;
  for (;;) {
    const deck = shuffled(REST);
    const rest = deck.slice(lineup.length * HAND_SIZE);
    const squares = new Set(rest.map((card) => card[0]).filter((rank) => !"JQK".includes(rank)));
    const dealt = seat === null ? [] : deck.slice(seat * HAND_SIZE, (seat + 1) * HAND_SIZE);
    // With too few squares, it is dealt again.
    if (squares.size >= lineup.length) return seats === lineup.length && same(shown, rest.slice(0, shown.length)) && same([...hand].sort(), dealt.sort());
  }
}
