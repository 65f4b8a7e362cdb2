/** An RLHF record as its annotator reads it. */
import { type Change, diffWordsWithSpace } from "diff";
import { type ReactNode, useMemo } from "react";
import { Section } from "../../components/page";
import { Loaded } from "../../components/states";
import { inWords } from "../../components/words";
import type { BriefFragment, ReadingFragment } from "../../generated/graphql";
import { Material, useText } from "./material";
import { Values } from "./values";

const ANSWER = "checklist preferred_works score_preferred score_rejected verdict";
const DIFF_WITHIN_MS = 300;

/** Anyone can submit a subject of this kind, so the rubric has to be an annotator's too. */
export const isAnnotation = ({ subject, responseSchema }: BriefFragment): boolean =>
  subject.kind === "RLHF_RECORD" &&
  Object.keys((responseSchema as { properties?: object }).properties ?? {})
    .toSorted()
    .join(" ") === ANSWER;

type Pair = Record<string, unknown> & { rejected_output: string; preferred_output: string };

function pairOf(text: string): Pair | undefined {
  try {
    const record = JSON.parse(text);
    return typeof record.rejected_output === "string" && typeof record.preferred_output === "string"
      ? record
      : undefined;
  } catch {
    return undefined;
  }
}

export function RecordView({ material }: { material: ReadingFragment }) {
  return (
    <Loaded query={useText(material)}>
      {(text) => {
        const pair = pairOf(text);
        return pair ? (
          <div id={material.id} className="stack" tabIndex={-1}>
            <PairView pair={pair} uri={material.resourceUri} />
          </div>
        ) : (
          <Material material={material} openAtFirst />
        );
      }}
    </Loaded>
  );
}

function PairView({ pair, uri }: { pair: Pair; uri: string }) {
  const {
    prompt,
    stated_objective,
    platform_output_or_diagnosis,
    rejected_output,
    preferred_output,
    ...rest
  } = pair;
  const changes = useMemo(
    () => diffWordsWithSpace(rejected_output, preferred_output, { timeout: DIFF_WITHIN_MS }),
    [rejected_output, preferred_output],
  );
  const part = (name: string, content: ReactNode) => (
    <div key={name} className="part">
      <h3>{inWords(name)}</h3>
      <div className="text" data-cite={uri} data-locator={name}>
        {content}
      </div>
    </div>
  );
  const parts = (values: object) =>
    Object.entries(values)
      .filter(([, value]) => !isBlank(value))
      .map(([name, value]) => part(name, <Values of={value} />));

  return (
    <>
      <Section title="Request">
        {parts({ prompt, stated_objective, platform_output_or_diagnosis })}
      </Section>
      <Section
        title="Outputs"
        summary={
          <span className="small">
            {changes ? "Their differences are marked." : "They differ too much to mark."}
          </span>
        }
      >
        <div className="columns outputs">
          {part("rejected_output", changes ? marked(changes, "removed") : rejected_output)}
          {part("preferred_output", changes ? marked(changes, "added") : preferred_output)}
        </div>
      </Section>
      <Section
        title="The rest of the record"
        summary={<span className="small">The checklist covers this too.</span>}
      >
        {parts(rest)}
      </Section>
    </>
  );
}

/** One side's text. Changes with only spaces between them read as one. */
function marked(changes: Change[], own: "added" | "removed"): ReactNode[] {
  const side = changes.filter((change) => change[own] || !(change.added || change.removed));
  const runs: { text: string; differs: boolean }[] = [];
  for (const [index, { value, [own]: changed }] of side.entries()) {
    const last = runs.at(-1);
    const differs = changed || (!!last?.differs && !value.trim() && !!side[index + 1]?.[own]);
    if (last?.differs === differs) last.text += value;
    else runs.push({ text: value, differs });
  }
  return runs.map(({ text, differs }, index) => (differs ? <mark key={index}>{text}</mark> : text));
}

const isBlank = (value: unknown): boolean =>
  value == null || (typeof value === "object" && Object.values(value).every(isBlank));
