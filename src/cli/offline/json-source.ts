/** JSON text that remembers where each of its values stands. */
import { printParseErrorCode, visit } from "jsonc-parser";
import { findUnstorable, MAX_JSON_DEPTH, pointer, type Problem } from "../../engine/json.js";
import { show } from "../../engine/language/wording.js";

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
  const positions = new Map<string, Position>();
  const locate = <P extends Problem>(problem: P): Located<P> => {
    let { path } = problem;
    while (path && !positions.has(path)) path = path.slice(0, path.lastIndexOf("/"));
    return { ...problem, ...(positions.get(path) ?? { line: 1, column: 1 }) };
  };
  try {
    const problems = scan(text, positions);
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

/** Fills `positions`, where a property stands at its key, and returns the duplicate keys. */
function scan(text: string, positions: Map<string, Position>): Located[] {
  const duplicates: Located[] = [];
  const keysOfOpenObjects: Map<string, Position>[] = [];
  const at = (line: number, column: number) => ({ line: line + 1, column: column + 1 });

  function value(line: number, column: number, path: (string | number)[]): void {
    if (path.length > MAX_JSON_DEPTH) {
      const message = `JSON can be nested at most ${MAX_JSON_DEPTH} levels deep.`;
      throw new Unreadable(message, at(line, column));
    }
    if (typeof path.at(-1) !== "string") positions.set(pointer(path), at(line, column));
  }

  visit(
    text,
    {
      onLiteralValue: (_value, _offset, _length, line, column, path) => value(line, column, path()),
      onArrayBegin: (_offset, _length, line, column, path) => value(line, column, path()),
      onObjectBegin(_offset, _length, line, column, path) {
        value(line, column, path());
        keysOfOpenObjects.push(new Map());
      },
      onObjectEnd: () => void keysOfOpenObjects.pop(),
      onObjectProperty(key, _offset, _length, line, column, parent) {
        const [path, position] = [pointer([...parent(), key]), at(line, column)];
        const first = keysOfOpenObjects.at(-1)?.get(key);
        if (!first) keysOfOpenObjects.at(-1)?.set(key, position);
        else if (duplicates.length < MAX_DUPLICATES) {
          const message = `The key ${show(key)} is also on line ${first.line}. Keep one of them.`;
          duplicates.push({ path, message, ...position });
        }
        positions.set(path, position);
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
