/** What the definitions of commands share. */
import { type Command, InvalidArgumentError, Option } from "commander";
import { jsonOption } from "./output.js";

export const collect = (value: string, earlier: string[] = []) => [...earlier, value];

export function number(text: string): number {
  if (/^\d*\.?\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a number, such as 2 or 0.5.");
}

function positive(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number from 1 up.");
}

/** Typed in lower case, and handed over as the API spells it. */
export function enumOption(flags: string, description: string, values: string[]): Option {
  const option = new Option(flags, description).choices(values);
  return option.argParser((text, earlier: string | string[] | undefined) => {
    if (!values.includes(text.toLowerCase())) {
      throw new InvalidArgumentError(`Allowed choices are ${values.join(", ")}.`);
    }
    return option.variadic ? [earlier ?? [], text.toUpperCase()].flat() : text.toUpperCase();
  });
}

export const command = (parent: Command, usage: string, description: string): Command =>
  parent.command(usage).description(description).addOption(jsonOption());

export const listCommand = (parent: Command, usage: string, description: string): Command =>
  command(parent, usage, description).option("--limit <n>", "at most this many", positive);

/** An action whose module loads only when it runs, so that the other commands start quickly. */
export const lazily =
  <Name extends string>(
    load: () => Promise<Record<NoInfer<Name>, (...args: never[]) => unknown>>,
    name: Name,
  ) =>
  async (...args: unknown[]): Promise<void> => {
    await (await load())[name](...(args as never[]));
  };
