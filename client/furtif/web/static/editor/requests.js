// Sends the server a text that may not fit one frame.

import { connection } from "../net/session.js";

const PART = 2500;

/** All parts leave at once, so that two requests never interleave. @param {string} type @param {string} text @param {object} [fields] */
export async function requestInParts(type, text, fields = {}) {
  const characters = [...text];
  const count = Math.ceil(characters.length / PART) || 1;
  const replies = Array.from({ length: count }, (_, part) =>
    connection.request(type, {
      game: "royaumes",
      text: characters.slice(part * PART, (part + 1) * PART).join(""),
      part,
      last: part === count - 1,
      ...fields,
    }),
  );
  return (await Promise.all(replies))[count - 1];
}
