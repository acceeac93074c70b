// The game of both Node baselines: four seats commit a card in secret, and the fourth commit reveals them all.
const SEATS = 4;
const HAND = 5;

const draw = () => 1 + Math.floor(Math.random() * 52);
const isPlace = (place) => Number.isInteger(place) && place >= 0 && place < HAND;

module.exports = { SEATS, HAND, draw, isPlace };
