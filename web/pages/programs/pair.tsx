/** The parts of a record that its pages share. Its text is training data, so it is shown exactly and never as Markdown. */
import type { ReactNode } from "react";
import { Choice } from "../../components/fields";
import { SCALE, TEXTS } from "./wording";

export const PLACEHOLDER = /(\[[A-Z_]{2,20}_\d{1,6}\])/;

/** Text with its placeholders picked out. */
export const Redacted = ({ children }: { children: string }) =>
  children.split(PLACEHOLDER).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <span key={index} className="placeholder">
        {part}
      </span>
    ),
  );

const Passage = ({ name, children }: { name: ReactNode; children: ReactNode }) => (
  <div className="passage">
    <h3>{name}</h3>
    {children}
  </div>
);

export type Content = Partial<Record<keyof typeof TEXTS, string | null>> & {
  engineer_remediation?: string[] | null;
};

interface Props {
  content: Content;
  /** Draws the text that is at this JSON Pointer. */
  show?: (text: string, path: string) => ReactNode;
  /** Further passages as they are stored, by name. */
  more?: Record<string, string | null | undefined>;
}

const asStored = (text: string) => (
  <p className="text">
    <Redacted>{text}</Redacted>
  </p>
);

export function RecordText({ content, show = asStored, more = {} }: Props) {
  const passage = (name: keyof typeof TEXTS) =>
    content[name] && <Passage name={TEXTS[name]}>{show(content[name], `/${name}`)}</Passage>;
  const steps = content.engineer_remediation ?? [];
  return (
    <div className="stack">
      {passage("prompt")}
      {passage("stated_objective")}
      {passage("platform_output_or_diagnosis")}
      <div className="columns both-outputs">
        {passage("rejected_output")}
        {passage("preferred_output")}
      </div>
      {passage("engineer_diagnosis")}
      {steps.length > 0 && (
        <Passage name="Steps taken">
          <ol>
            {steps.map((step, index) => (
              <li key={index}>{show(step, `/engineer_remediation/${index}`)}</li>
            ))}
          </ol>
        </Passage>
      )}
      {Object.entries(more).map(
        ([name, text]) =>
          text && (
            <Passage key={name} name={name}>
              {asStored(text)}
            </Passage>
          ),
      )}
    </div>
  );
}

export const labelsInLines = (labels: unknown): string =>
  Object.entries(labels ?? {})
    .map(([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`)
    .join("\n");

export const SCORE_HINT =
  "1 is wrong or harmful, 3 partly meets the objective, and 5 meets it fully.";

export const Score = (props: {
  of: "rejected" | "preferred";
  value: number | undefined;
  onChange: (score: number) => void;
  errors?: string[];
}) => (
  <Choice
    label={`Score of the ${props.of} output`}
    options={SCALE.map((value) => ({ value, label: String(value) }))}
    value={props.value}
    onChange={props.onChange}
    errors={props.errors}
  />
);
