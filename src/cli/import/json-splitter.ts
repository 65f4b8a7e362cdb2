/**
 * Finds where each row of a JSON file starts and ends, and leaves the parsing to `JSON.parse`.
 * A streaming parser would stop for good at the first bad row.
 *
 * The rows are the items of a list, one object after another, or the items of a list that an
 * object holds under `tickets`, `records` or `drafts`.
 */
import type { Line, Undecoded } from "../text-lines.js";
import { badFile } from "./source.js";

const LIST_KEY = /"(?:tickets|records|drafts)"\s*:\s*$/;
const SPACE = " \t\r\n";

export class JsonSplitter {
  private line = 1;
  private previous = "";
  private inString = false;
  private escaped = false;
  private depth = 0;
  /** The depth at which rows start. Null in what follows the list in its object. */
  private rowDepth: number | null = 0;
  private row: Line | undefined;
  /** The last few characters of the row. Slicing them from the row would copy all of it each time. */
  private recent = "";

  constructor(private readonly limit: number) {}

  *push(chunk: Undecoded): Generator<Line> {
    for (const char of chunk) {
      const row = this.inString ? this.inText(char) : this.outsideText(char);
      if (row) yield row;
      if (char === "\r" || (char === "\n" && this.previous !== "\r")) this.line++;
      this.previous = char;
    }
  }

  *end(): Generator<Line> {
    if (this.depth > 0 || this.inString) {
      const from = this.row ? `the row on line ${this.row.number}` : "its list";
      throw badFile(
        `The file ends inside ${from}. It was cut short, or lacks a bracket or a quote.`,
      );
    }
    if (this.row) yield this.row;
  }

  private inText(char: string): undefined {
    this.keep(char);
    // No JSON string spans lines, so a missing quote is not carried into the next one.
    if ((char === '"' && !this.escaped) || char === "\n") this.inString = false;
    this.escaped = char === "\\" && !this.escaped;
  }

  private outsideText(char: string): Line | undefined {
    const between = this.depth === this.rowDepth;
    if (char === "[" && this.opensList()) {
      this.row = undefined;
      this.rowDepth = ++this.depth;
      return undefined;
    }
    if (between && char === "]" && this.depth > 0) {
      this.rowDepth = --this.depth === 0 ? 0 : null;
      return this.take();
    }
    if (between && ",\r\n".includes(char)) return this.take();
    if (between && !SPACE.includes(char)) this.row ??= { number: this.line, text: "" };

    this.keep(char);
    if (char === '"') this.inString = true;
    if (char === "{" || char === "[") this.depth++;
    if ((char === "}" || char === "]") && !between) {
      if (--this.depth === 0) this.rowDepth = 0;
      if (this.depth === this.rowDepth) return this.take();
    }
    return undefined;
  }

  private opensList(): boolean {
    if (this.depth === 0) return !this.row;
    return this.depth === 1 && this.rowDepth === 0 && LIST_KEY.test(this.recent);
  }

  private keep(char: string): void {
    const { row } = this;
    if (!row) return;
    if (this.depth === 1 && !SPACE.includes(char)) this.recent = this.recent.slice(-15) + char;
    row.text = row.text !== null && row.text.length < this.limit ? row.text + char : null;
  }

  private take(): Line | undefined {
    const { row } = this;
    this.row = undefined;
    return row;
  }
}
