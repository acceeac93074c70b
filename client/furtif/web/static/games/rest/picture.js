// What the table of REST shows at one moment. A view gives the facts, and events add how they came about.

/** @typedef {() => import("../../ui/dom.js").Child} Wording A function, so that it follows the language. */
/** @typedef {"stand" | "crouch" | "dash" | "strike" | "guard" | "breathe" | "stagger" | "down" | "win"} Pose */
/**
 * What lies on the table in front of a player. `count` is more than `cards` where some are face down.
 * @typedef {{as: "move" | "ki" | "strike" | "block", cards: string[], count: number}} Laid
 */
/**
 * `pose` is null where the moment asks for none. `woundedOn` is the square of this turn's wound.
 * @typedef {{
 *   square: number | null, position: string | null, wounds: number, cards: number, pyre: string[],
 *   path: P.Path | null, pose: Pose | null, isShadow: boolean, isBurning: boolean, laid: Laid | null,
 *   peeked: string[], woundedOn: number | null, outSince: number | null,
 * }} Fighter
 */
/** @typedef {{seat: number, other: number, at: number, isDodged: boolean}} Crossing `at` is in squares. */
/** @typedef {{before?: Wording, headline?: Wording, after?: Wording}} Caption Read in that order. */
/**
 * One turn, for the picture of the whole game. `squares` are by seat: where the moves ended.
 * @typedef {{starts: (number | null)[], squares: (number | null)[], fighters: number[], wounded: number[]}} Turn
 */
/**
 * `revealed` is the last turn whose moves are known. `late` are the seats that the house played for in it.
 * @typedef {{
 *   turn: number, revealed: number, showdownIn: number | null, hand: string[], players: Fighter[],
 *   crossings: Crossing[], fighters: number[], toBeat: number | null, cause: Wording | undefined,
 *   block?: Wording,
 *   caption: Caption, late: {seat: number, turn: number}[], history: Turn[],
 * }} Picture
 */

export const LIVES = 2;
export const SQUARES = Array.from({ length: 10 }, (_, index) => index + 1);

/** @param {number} seats @returns {Picture} */
export function emptyTable(seats) {
  const players = Array.from({ length: seats }, () => ({
    square: null,
    position: null,
    wounds: 0,
    cards: 0,
    pyre: [],
    path: null,
    pose: null,
    isShadow: false,
    isBurning: false,
    laid: null,
    peeked: [],
    woundedOn: null,
    outSince: null,
  }));
  return {
    turn: 0,
    revealed: 0,
    showdownIn: null,
    hand: [],
    players,
    crossings: [],
    fighters: [],
    toBeat: null,
    cause: undefined,
    caption: {},
    late: [],
    history: [],
  };
}

/** @param {Picture} picture @param {P.RestView} view @returns {Picture} */
export function settle(picture, view) {
  const players = view.players.map(({ square, position, wounds, cards, pyre, path }, seat) => {
    const known = picture.players[seat];
    const peeked = view.peeks.filter((peek) => peek.seat === seat).map((peek) => peek.card);
    // A view forgets where somebody fell, and the move that led to their wound.
    const remembered = { square: square ?? known.square, path: path ?? known.path };
    return { ...known, ...remembered, position, wounds, cards, pyre, peeked };
  });
  const fighters = view.battle ? [...view.battle.crossers, ...view.battle.bystanders] : [];
  return { ...picture, turn: view.turn, showdownIn: view.showdown_in, hand: view.hand, players, fighters };
}

/** A copy that can be changed. Its lists are replaced, never changed in place. @param {Picture} picture */
export const copyOf = (picture) => ({ ...picture, players: picture.players.map((each) => ({ ...each })) });

/** @param {Fighter} fighter */
export const isOut = (fighter) => fighter.wounds >= LIVES;
