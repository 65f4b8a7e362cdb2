/** Results go to standard output, and everything else to standard error. */
import { Option } from "commander";

export interface OutputOptions {
  json?: boolean;
}

export const jsonOption = (): Option => new Option("--json", "print the result as one JSON value");

/** A name from a file or a server must not be able to steer the terminal. */
const printable = (text: string): string =>
  text.replaceAll("\r\n", "\n").replace(/[^\P{Cc}\n\t]|[\u202A-\u202E\u2066-\u2069]/gu, "\uFFFD");

/** JSON itself escapes only the first 32 control characters. */
export const printJson = (value: unknown): void =>
  console.log(
    JSON.stringify(value).replace(/\p{Cc}/gu, (one) => `\\u00${one.charCodeAt(0).toString(16)}`),
  );

export const say = (text: string): void => console.log(printable(text));
export const note = (text: string): void => console.error(printable(text));

export function printResult({ json }: OutputOptions, result: object, text: string): void {
  if (json) printJson(result);
  else say(text);
}

export const count = (n: number, noun: string): string =>
  `${n.toLocaleString("en-US")} ${noun}${n === 1 ? "" : "s"}`;
