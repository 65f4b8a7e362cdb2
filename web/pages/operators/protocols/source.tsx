/**
 * JSON with line numbers and colour. A plain text box lies over a painted copy, so typing, undo and
 * screen readers work as they do anywhere, and no library has to inject a style that the policy bars.
 */
import { memo, type Ref, useImperativeHandle, useRef } from "react";
import type { Position } from "../../../../src/engine/json-source";
import "./source.css";

export interface SourceHandle {
  goTo: (position: Position) => void;
}

interface Props {
  label: string;
  text: string;
  /** Without it, the text is read-only. */
  onChange?: (text: string) => void;
  faultyLines?: number[];
  ref?: Ref<SourceHandle>;
}

// A string never spans lines. One that does not end still matches, which keeps this linear.
const STRING = /("(?:[^"\\]|\\.?)*"?:?)/;

const Line = memo(({ text, faulty }: { text: string; faulty: boolean }) => (
  <div className={faulty ? "faulty" : undefined}>
    {text.split(STRING).map((part, index) =>
      index % 2 === 0 ? (
        part
      ) : (
        <span key={index} className={part.endsWith(":") ? "key" : "string"}>
          {part}
        </span>
      ),
    )}
  </div>
));

export function Source({ label, text, onChange, faultyLines = [], ref }: Props) {
  const box = useRef<HTMLTextAreaElement>(null);
  const painted = useRef<HTMLDivElement>(null);
  const lines = text.split("\n");
  useImperativeHandle(ref, () => ({
    goTo({ line, column }) {
      const start = lines.slice(0, line - 1).reduce((sum, before) => sum + before.length + 1, 0);
      box.current?.focus({ preventScroll: true });
      box.current?.setSelectionRange(start + column - 1, start + column - 1);
      painted.current?.children[line - 1]?.scrollIntoView({ block: "center" });
    },
  }));
  return (
    <div className="source">
      <div ref={painted} aria-hidden>
        {lines.map((line, index) => (
          <Line key={index} text={line} faulty={faultyLines.includes(index + 1)} />
        ))}
      </div>
      <textarea
        ref={box}
        aria-label={label}
        aria-invalid={faultyLines.length > 0 || undefined}
        spellCheck={false}
        autoCapitalize="off"
        autoCorrect="off"
        readOnly={!onChange}
        value={text}
        onChange={({ target }) => onChange?.(target.value)}
      />
    </div>
  );
}
