/** Results go to standard output, and everything else to standard error. */
import { Option } from "commander";

export interface OutputOptions {
  json?: boolean;
}

export const jsonOption = (): Option => new Option("--json", "print the result as one JSON value");

/** A name from a file or a server must not be able to steer the terminal. */
const printable = (text: string): string => text.replace(/[^\P{Cc}\n]/gu, "\uFFFD");

export const say = (text: string): void => console.log(printable(text));
export const note = (text: string): void => console.error(printable(text));

export function printResult({ json }: OutputOptions, result: object, text: string): void {
  if (json) console.log(JSON.stringify(result));
  else say(text);
}

export const count = (n: number, noun: string): string =>
  `${n.toLocaleString("en-US")} ${noun}${n === 1 ? "" : "s"}`;
