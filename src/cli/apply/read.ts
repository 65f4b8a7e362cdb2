/** Reads a set-up file. JSON is YAML too, so one reader serves both. */
import { isNode, LineCounter, parseDocument } from "yaml";
import { findUnstorable, type Problem } from "../../engine/json.js";
import { shapeProblems } from "../../engine/language/shape-problems.js";
import { Failure } from "../errors.js";
import { nameOf, readText } from "../offline/input.js";
import { cite } from "../../engine/json-source.js";
import { type SetUp, setUpShape } from "./shape.js";

export interface SetUpFile {
  setUp: SetUp;
  /** The failure that names each problem by its line. */
  refusal: (problems: Problem[]) => Failure;
}

export async function readSetUp(file: string): Promise<SetUpFile> {
  const lineCounter = new LineCounter();
  const text = (await readText(file)).replace(/\r\n?/g, "\n");
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true });

  function failure(faults: { offset: number; message: string }[]): Failure {
    const lines = faults
      .toSorted((a, b) => a.offset - b.offset)
      .map(({ offset, message }) => {
        const { line, col } = lineCounter.linePos(offset);
        return cite(nameOf(file), { line, column: col }, message);
      });
    return new Failure([...lines, "Nothing was changed."].join("\n"), "INVALID_INPUT");
  }

  function offsetOf(segments: string[]): number {
    const node = document.getIn(segments, true);
    if (isNode(node) && node.range) return node.range[0];
    return segments.length > 0 ? offsetOf(segments.slice(0, -1)) : 0;
  }

  const refusal = (problems: Problem[]) =>
    failure(
      problems.map(({ path, message }) => ({
        offset: offsetOf(path.split("/").slice(1)),
        message,
      })),
    );

  const [syntax] = [...document.errors, ...document.warnings];
  if (syntax) {
    const message =
      syntax.code === "MULTIPLE_DOCS" ? "Give one document, with no second ---" : syntax.message;
    throw failure([{ offset: syntax.pos[0], message: `Not valid YAML or JSON. ${message}.` }]);
  }
  let value: unknown;
  try {
    value = document.toJS();
  } catch (error) {
    // An alias has no anchor, or the aliases multiply without bound.
    throw refusal([{ path: "", message: `${(error as Error).message}.` }]);
  }
  const unstorable = findUnstorable(value);
  const problems = unstorable
    ? [unstorable]
    : shapeProblems(setUpShape, value, "The file").map(asSentence);
  if (problems.length > 0) throw refusal(problems);
  return { setUp: setUpShape.parse(value), refusal };
}

/** The API words its own remedies to follow a field's name and a colon. */
const asSentence = ({ path, message }: Problem): Problem => ({
  path,
  message: /[.?]$/.test(message) ? message : `${message.replace(" ", ": ")}.`,
});
