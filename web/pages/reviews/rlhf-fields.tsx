/** The annotator's answer. The server holds every program's protocol to this shape, but not to its wording. */
import { useState } from "react";
import { errorsAt } from "../../api/hooks";
import { Checkbox, Choice, Group } from "../../components/fields";
import { inWords } from "../../components/words";
import { isBare, useKeys } from "./keys";
import type { AnswerProps } from "./rubric-fields";

interface Part {
  type?: string;
  title?: string;
  description?: string;
  enum?: string[];
  properties?: Record<string, Part>;
}

interface Answer {
  score_rejected?: number;
  score_preferred?: number;
  preferred_works?: boolean;
  checklist?: Record<string, boolean>;
  verdict?: string;
}

const SCORES = [1, 2, 3, 4, 5].map((value) => ({ value, label: String(value) }));
const SCORED = ["score_rejected", "score_preferred"] as const;

export function AnnotationFields({ schema, value, onChange, errors }: AnswerProps) {
  const parts = (schema as Part).properties ?? {};
  const items = Object.entries(parts.checklist?.properties ?? {});
  const unticked = Object.fromEntries(items.map(([item]) => [item, false]));
  const answer: Answer = { preferred_works: false, checklist: unticked, ...(value as Answer) };
  const set = (changes: Answer) => onChange({ ...answer, ...changes });

  const [turn, setTurn] = useState<0 | 1>(0);
  function score(which: number, points: number) {
    set({ [SCORED[which]!]: points });
    setTurn(which === 0 ? 1 : 0);
  }
  useKeys((event) => isBare(event) && /^[1-5]$/.test(event.key) && score(turn, Number(event.key)));

  const about = (name: string, part = parts[name], pointer = `/response/${name}`) => ({
    label: part?.title ?? inWords(name),
    hint: part?.description,
    // The only rule on a tick is this one, and the schema's wording of it would puzzle.
    errors: errorsAt(errors, pointer).map((message) =>
      part?.type === "boolean" && answer.verdict === "accept"
        ? "This must hold for you to accept."
        : message,
    ),
  });
  return (
    <>
      {SCORED.map((name, which) => (
        <div key={name} className="score">
          <Choice
            {...about(name)}
            options={SCORES}
            value={answer[name]}
            onChange={(points) => score(which, points)}
          />
          {which === turn && (
            <span className="hint">
              Keys <kbd>1</kbd>–<kbd>5</kbd>
            </span>
          )}
        </div>
      ))}
      <Checkbox
        {...about("preferred_works")}
        value={answer.preferred_works!}
        onChange={(works) => set({ preferred_works: works })}
      />
      <Group label={about("checklist").label}>
        {items.map(([item, part]) => (
          <Checkbox
            key={item}
            {...about(item, part, `/response/checklist/${item}`)}
            value={answer.checklist?.[item] ?? false}
            onChange={(ticked) => set({ checklist: { ...answer.checklist, [item]: ticked } })}
          />
        ))}
      </Group>
      <Choice
        {...about("verdict")}
        options={parts.verdict?.enum ?? []}
        value={answer.verdict}
        onChange={(verdict) => set({ verdict })}
      />
    </>
  );
}
