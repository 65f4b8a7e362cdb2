/** JSON text that remembers where each of its values stands. */
import { type Node, parseTree, printParseErrorCode, visit } from "jsonc-parser";
import { findUnstorable, MAX_JSON_DEPTH, pointer, type Problem } from "./json.js";
import { show } from "./language/wording.js";

/** Both count from 1. */
export interface Position {
  line: number;
  column: number;
}

export type Located<P extends Problem = Problem> = P & Position;

export interface JsonSource {
  /** Undefined when the text cannot be read as JSON, and then `problems` says why. */
  value: unknown;
  problems: Located[];
  /** Places a problem at its value, or at the nearest one around it if the value is missing. */
  locate: <P extends Problem>(problem: P) => Located<P>;
}

const MAX_DUPLICATES = 200;

const SYNTAX: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidSymbol: "This is not a JSON value. Text and keys go in straight double quotes.",
  PropertyNameExpected: "A key in double quotes is expected. No comma may follow the last one.",
  ValueExpected: "A value is expected. No comma may follow the last one.",
  ColonExpected: "A colon is expected.",
  CommaExpected: "A comma is expected.",
  CloseBraceExpected: "A closing brace is expected.",
  CloseBracketExpected: "A closing bracket is expected.",
  EndOfFileExpected: "Nothing may follow the first value.",
  InvalidCommentToken: "Comments are not allowed.",
  UnexpectedEndOfString: "The string does not end on its line. Write a line break as \\n.",
  InvalidEscapeCharacter: "The string has an unknown escape. Write a backslash as \\\\.",
  InvalidUnicode: "The string has a \\u that four hex digits do not follow.",
  InvalidCharacter: "The string has a control character. Write a tab as \\t.",
};

/** Ends the parse at a fault, after which nothing that the parser says can be trusted. */
class Unreadable extends Error {
  constructor(
    message: string,
    readonly position: Position,
  ) {
    super(message);
  }
}

export function parseJson(text: string): JsonSource {
  let tree: Node | undefined;
  const locate = <P extends Problem>(problem: P): Located<P> => {
    const lines = text
      .slice(0, offsetOf((tree ??= parseTree(text)), problem.path))
      .split(/\r\n?|\n/);
    return { ...problem, line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
  };
  try {
    const problems = scan(text);
    const value: unknown = JSON.parse(text);
    const unstorable = findUnstorable(value);
    if (!unstorable) return { value, problems, locate };
    return { value: undefined, problems: [...problems, locate(unstorable)], locate };
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    const problems = [{ path: "", message: error.message, ...error.position }];
    return { value: undefined, problems, locate };
  }
}

/** A property stands at its key. Of two with one key, the last counts, as in `JSON.parse`. */
function offsetOf(root: Node | undefined, path: string): number {
  let [node, offset] = [root, root?.offset ?? 0];
  for (const segment of path.split("/").slice(1)) {
    const isNamed = (property: Node) => pointer([property.children?.[0]?.value]) === `/${segment}`;
    const child =
      node?.type === "array" ? node.children?.[Number(segment)] : node?.children?.findLast(isNamed);
    if (!child) break;
    [node, offset] = [child.type === "property" ? child.children?.[1] : child, child.offset];
  }
  return offset;
}

/** Throws at a fault of syntax, and returns the duplicate keys. */
function scan(text: string): Located[] {
  const duplicates: Located[] = [];
  /** For each object or array that is open, the line of each key so far. */
  const open: Map<string, number>[] = [];
  const at = (line: number, column: number) => ({ line: line + 1, column: column + 1 });

  function enter(_offset: number, _length: number, line: number, column: number): void {
    if (open.push(new Map()) <= MAX_JSON_DEPTH) return;
    const message = `JSON can be nested at most ${MAX_JSON_DEPTH} levels deep.`;
    throw new Unreadable(message, at(line, column));
  }
  const leave = () => void open.pop();

  visit(
    text,
    {
      onArrayBegin: enter,
      onArrayEnd: leave,
      onObjectBegin: enter,
      onObjectEnd: leave,
      onObjectProperty(key, _offset, _length, line, column, parent) {
        const first = open.at(-1)?.get(key);
        if (first === undefined) open.at(-1)?.set(key, line + 1);
        else if (duplicates.length < MAX_DUPLICATES) {
          const message = `The key ${show(key)} is also on line ${first}. Keep one of them.`;
          duplicates.push({ path: pointer([...parent(), key]), message, ...at(line, column) });
        }
      },
      onError(code, _offset, _length, line, column) {
        const cause = text.trim()
          ? (SYNTAX[printParseErrorCode(code)] ?? "The number is malformed.")
          : "It is empty.";
        throw new Unreadable(`Not valid JSON. ${cause}`, at(line, column));
      },
    },
    { disallowComments: true },
  );
  return duplicates;
}

/** The form that editors and CI logs turn into links. */
export const cite = (file: string, { line, column }: Position, message: string): string =>
  `${file}:${line}:${column}: ${message}`;
