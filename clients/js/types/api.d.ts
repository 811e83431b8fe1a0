// The declarations beside this file are made from the sources one folder up, and import this as those do.
export * from "../api.js";
