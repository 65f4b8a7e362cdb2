/** A cell that cannot be read. The message follows the cell's name, and never quotes the cell. */
export class Unreadable extends Error {}

export function unreadable(why: string): never {
  throw new Unreadable(why);
}
