// A program as the playground keeps it, and as a link holds it.

import { Inflate, deflateSync, strFromU8, strToU8 } from "fflate";

/** @typedef {{name: string, text: string}} File */
/** @typedef {{files: File[], input: string}} Program There is at least one file, and no two have one name. */

/** In bytes. A short link could unpack to gigabytes. */
const LARGEST_PROGRAM = 4 << 20;
/** Deflate makes at most a thousand times as much of a piece of this size. */
const PIECE = 1024;

export const NAME_PATTERN = /^[\p{L}\p{N}_][\p{L}\p{N}_.-]{0,60}\.(kl|c|h|quads|s|S)$/u;

/** Text as the editor would hold it, and as UTF-8 can. @param {string} text */
export function cleaned(text) {
  return text
    .toWellFormed()
    .replace(/^\ufeff/, "")
    .replace(/\r\n?/g, "\n");
}

/** The program that some JSON holds. It throws if that is anything else. @param {string} json @returns {Program} */
export function parse(json) {
  /** @type {Program} */
  const { files, input = "" } = JSON.parse(json);
  const names = new Set(files.map(({ name }) => name));
  const areNamed = files.every(({ name }) => typeof name === "string" && NAME_PATTERN.test(name));
  if (files.length === 0 || names.size < files.length || !areNamed) throw new Error("the files are badly named");
  return { files: files.map(({ name, text }) => ({ name, text: cleaned(text) })), input: cleaned(input) };
}

/** JSON, deflated, in the base64 of URLs. @param {Program} program */
export function encode(program) {
  const binary = strFromU8(deflateSync(strToU8(JSON.stringify(program))), true);
  return btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** It throws if the code is damaged. @param {string} code */
export function decode(code) {
  const packed = strToU8(atob(code.replaceAll("-", "+").replaceAll("_", "/")), true);
  const decoder = new TextDecoder();
  let json = "";
  const inflater = new Inflate((bytes) => (json += decoder.decode(bytes, { stream: true })));
  for (let done = 0; done < packed.length; done += PIECE) {
    inflater.push(packed.subarray(done, done + PIECE), done + PIECE >= packed.length);
    if (json.length > LARGEST_PROGRAM) throw new Error("the program is too large");
  }
  return parse(json);
}

/** @param {string} name */
export function stemOf(name) {
  return name.slice(0, name.lastIndexOf("."));
}

/** @param {string} name */
export function extensionOf(name) {
  return name.slice(name.lastIndexOf(".") + 1);
}
