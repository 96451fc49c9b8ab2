// A command with a file attached goes as multipart, to the one route that takes a body so large.

import { on } from "./page.js";

export const isFile = (value) => value instanceof File;

/** @returns {[string, BodyInit]} Where a command's fields are sent, and as what. */
export function encode(path, fields) {
  if (!Object.values(fields).some(isFile)) return [path, new URLSearchParams(fields)];
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.append(name, value);
  return [`${path}upload/`, body];
}

// A file left in its box would be sent again with the next use of the form.
on("done", ({ target: form }) => {
  for (const box of form.querySelectorAll("[type=file]")) box.value = "";
});
