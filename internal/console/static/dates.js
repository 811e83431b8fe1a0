// Every date that the console shows or reads is in the browser's time zone.

import { el } from "./dom.js";

export const zone = new Intl.DateTimeFormat().resolvedOptions().timeZone;

const dayFormat = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
const timeFormat = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {string} instant */
export function timeText(instant) {
  return timeFormat.format(new Date(instant));
}

/** @param {string} instant */
export function time(instant) {
  return el("time", { datetime: instant }, timeText(instant));
}

/** @param {string} instant */
export function day(instant) {
  return el("time", { datetime: instant, title: timeText(instant) }, dayFormat.format(new Date(instant)));
}

/**
 * Writes a date as a field holds it: "2026-03-01 14:30".
 * @param {Date} date
 */
export function toField(date) {
  const [month, dayOfMonth, hour, minute] = [date.getMonth() + 1, date.getDate(), date.getHours(), date.getMinutes()].map((n) => String(n).padStart(2, "0"));
  return `${String(date.getFullYear()).padStart(4, "0")}-${month}-${dayOfMonth} ${hour}:${minute}`;
}

/**
 * Reads "2026-03-01 14:30", or a day alone. It returns undefined for anything else.
 * @param {string} text
 */
export function fromField(text) {
  const [, date, clock] = /^(\d{4}-\d\d-\d\d)(?:[ T]+(\d\d?:\d\d))?$/.exec(text.trim()) ?? [];
  const instant = new Date(`${date}T${(clock ?? "12:00").padStart(5, "0")}`);
  // Date would take 30 February for a day in March.
  if (!date || !toField(instant).startsWith(date)) return undefined;
  // The server gives a day alone a time that is the same day for an accountant anywhere.
  return clock ? instant.toISOString() : date;
}
