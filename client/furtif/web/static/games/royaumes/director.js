// Turns the events of 4 Royaumes into beats. It also keeps what only events can tell: what each card did.

/**
 * `Visit`: a card that was reached in the last turn, by whom, and what came of it.
 * `Page`: something to stop and read between two chapters, with the visit that led to it.
 * @typedef {{card: P.Tile["id"], title: P.Name, heroes: number[], events: P.Event[]}} Visit
 * @typedef {{event: P.ChapterBegan | P.FragmentWon | P.ChapterLost | P.AdventureEnded, visit?: Visit}} Page
 * @typedef {{
 *   view: P.RoyaumesView, visits: Visit[], current: Visit["card"] | null, pages: Page[], chapters: number,
 *   aside: P.Event | null, changes: Record<number, number>,
 * }} Picture `changes` has the hearts that each hero gains or loses in this beat.
 */

const BEAT_SECONDS = 0.5;

/** @type {Record<string, import("../../ui/sounds.js").Sound>} The events that have a beat. */
const SOUNDS = {
  went: "flip",
  harmed: "strike",
  tested: "block",
  luck: "tick",
  chose: "flip",
  parted: "dodge",
  gained: "ki",
  used: "ki",
  revived: "ki",
  fragment: "win",
  lost: "lose",
};

/** The first part of a turn: the heroes' moves and their tolls. @param {P.Event | undefined} event */
const isTravel = (event) =>
  (event?.type === "went" && event.way !== "back") || (event?.type === "harmed" && event.harm === "travel");

/** @param {Picture} picture @param {number} who @param {Partial<P.HeroView>} fields @returns {Picture} */
function withHero(picture, who, fields) {
  const heroes = picture.view.heroes.map((hero, number) => (number === who ? { ...hero, ...fields } : hero));
  return { ...picture, view: { ...picture.view, heroes } };
}

/** @param {Picture} picture @param {number} who @param {number} change @returns {Picture} */
function withHearts(picture, who, change) {
  const changes = { ...picture.changes, [who]: (picture.changes[who] ?? 0) + change };
  return withHero({ ...picture, changes }, who, { hearts: picture.view.heroes[who].hearts + change });
}

/** @param {Picture} picture @param {P.Event} event @returns {Picture} */
function onHeroes(picture, event) {
  if (event.type === "went") return withHero(picture, event.hero, { at: event.card, plan: null });
  if (event.type === "harmed") return withHearts(picture, event.hero, -event.lost);
  if (event.type === "gained" || event.type === "used") return withHearts(picture, event.hero, event.heal);
  if (event.type !== "revived") return picture;
  return withHearts(withHearts(picture, event.hero, event.hearts), 1 - event.hero, -event.hearts);
}

/** @param {Picture} picture @param {P.Went} went @returns {Picture} */
function arriving(picture, { card, title, hero }) {
  const others = picture.visits.filter((visit) => visit.card !== card);
  const visit = picture.visits.find((each) => each.card === card) ?? { card, title, heroes: [], events: [] };
  const visits = [...others, { ...visit, heroes: [...visit.heroes, hero] }];
  return { ...picture, visits, current: visits[0].card };
}

/** Files an event under the card that it is about. @param {Picture} picture @param {P.Event} event @returns {Picture} */
function filing(picture, event) {
  const isAbout = (/** @type {Visit} */ visit) =>
    "hero" in event ? visit.heroes.includes(event.hero) : "card" in event && event.card === visit.card;
  const visit = picture.visits.find(isAbout);
  if (!visit) return { ...picture, aside: event };
  const visits = picture.visits.map((each) =>
    each === visit ? { ...each, events: [...each.events, event] } : each,
  );
  return { ...picture, visits, current: isTravel(event) ? picture.current : visit.card };
}

/** @param {Picture} picture @param {P.Event} event @returns {Picture} */
function onStory(picture, event) {
  const visit = picture.visits.find((each) => each.card === picture.current);
  switch (event.type) {
    case "went":
      return event.way === "back" ? filing(picture, event) : arriving(picture, event);
    case "chapter": {
      const pages = [...picture.pages, { event }];
      return { ...picture, pages, visits: [], current: null, chapters: picture.chapters + 1 };
    }
    case "fragment":
    case "lost":
      return { ...picture, pages: [{ event, visit }] };
    case "ended":
      return { ...picture, pages: [...picture.pages, { event, visit }] };
    case "traded":
    case "revived":
    case "used":
    case "timeout":
      return { ...picture, aside: event };
    case "laid":
    case "forfeit":
    case "called_off":
      return picture;
    default:
      return filing(picture, event);
  }
}

/** @param {Picture} start @param {P.Event[]} events */
function direct(start, events) {
  /** @type {import("../../ui/stage.js").Beat<Picture>[]} */
  const beats = [];
  let picture = start;
  for (const [index, event] of events.entries()) {
    const [before, next] = [events[index - 1], events[index + 1]];
    if (isTravel(event) && !isTravel(before)) {
      const aside = before?.type === "timeout" ? before : null;
      picture = { ...picture, visits: [], pages: [], aside };
    }
    picture = onStory(onHeroes(picture, event), event);
    const isRepeated = isTravel(event) ? isTravel(next) : event.type === next?.type && !isTravel(next);
    // What follows a chapter's end is behind its pages.
    const isHidden = picture.pages.length > 0 && event.type !== "fragment" && event.type !== "lost";
    if (isRepeated || isHidden || !(event.type in SOUNDS)) continue;
    beats.push({ picture, seconds: BEAT_SECONDS, sound: SOUNDS[isTravel(event) ? "went" : event.type] });
    picture = { ...picture, changes: {} };
  }
  return { beats, end: picture };
}

/** @type {import("../../ui/stage.js").Director<Picture>} */
export const director = {
  blank: (view) => ({
    view: /** @type {P.RoyaumesView} */ (view),
    visits: [],
    current: null,
    pages: [],
    chapters: 0,
    aside: null,
    changes: {},
  }),
  direct,
  settle: (picture, view) => ({ ...picture, view: /** @type {P.RoyaumesView} */ (view), changes: {} }),
};
