import { type ReactNode, useEffect, useRef, useState } from "react";
import { errorsAt, type Refusal } from "../../../api/hooks";
import { Button } from "../../../components/button";
import { Checkbox, Form, Select, TextArea, TextField } from "../../../components/fields";
import { Section } from "../../../components/page";
import { Refusals } from "../../../components/states";
import { inWords } from "../../../components/words";
import { holds, type Program } from "../frame";
import { Score, SCORE_HINT } from "../pair";
import { EXPLANATION_LABEL, TEXTS } from "../wording";
import {
  type DraftForm,
  EXPLANATION,
  type LabelField,
  needsExplaining,
  parseLabels,
} from "./draft";

type TextName = {
  [Name in keyof DraftForm]: DraftForm[Name] extends string ? Name : never;
}[keyof DraftForm];

interface Props {
  program: Program;
  form: DraftForm;
  labelFields: LabelField[];
  change: (changes: Partial<DraftForm>) => void;
  revising: boolean;
  previewing: { busy: boolean; errors: Refusal[] };
  onCheck: () => unknown;
}

/** What would keep the form from becoming a draft at all. */
const faultsOf = (form: DraftForm): Refusal[] => [
  ...(["rubric_score_rejected", "rubric_score_preferred"] as const)
    .filter((name) => !form[name])
    .map((name) => ({ path: `/${name}`, message: "Choose a score." })),
  ...(parseLabels(form.labels)
    ? []
    : [{ path: "/labels", message: 'Write a JSON object, such as {"urgent": true}.' }]),
];

/** "prompt: it cannot be blank" stands beside its field, so it need not name it. */
const withoutFieldName = (error: Refusal): Refusal => ({
  ...error,
  message: error.message.replace(/^[a-z_]+: (.)/, (_, initial: string) => initial.toUpperCase()),
});

export function Write({
  program,
  form,
  labelFields,
  change,
  revising,
  previewing,
  onCheck,
}: Props) {
  const [tries, setTries] = useState(0);
  const faults = tries > 0 ? faultsOf(form) : [];
  const errors = faults.length > 0 ? faults : previewing.errors.map(withoutFieldName);
  const element = useRef<HTMLFormElement>(null);
  useEffect(() => {
    if (tries === 0 || previewing.busy) return;
    const marked = ":is(input, textarea, select)[aria-invalid], [aria-invalid] input";
    element.current?.querySelector<HTMLElement>(marked)?.focus();
  }, [tries, previewing.busy]);

  function submit() {
    setTries(tries + 1);
    if (faultsOf(form).length === 0) onCheck();
  }
  const bound = (name: TextName) => ({
    value: form[name],
    onChange: (value: string) => change({ [name]: value }),
    errors: errorsAt(errors, `/${name}`),
  });
  const text = (name: keyof typeof TEXTS) => ({ label: TEXTS[name], ...bound(name) });
  const label = (name: string) => ({
    value: form.named[name] ?? "",
    onChange: (value: string) => change({ named: { ...form.named, [name]: value } }),
    errors: errorsAt(errors, `/labels/${name}`),
  });
  const namedErrors = labelFields.flatMap(({ name }) => label(name).errors);
  const output = (of: "rejected" | "preferred", hint: string) => (
    <div className="stack">
      <TextArea {...text(`${of}_output`)} hint={hint} className="tall" required />
      <Score
        of={of}
        value={form[`rubric_score_${of}`]}
        onChange={(score) => change({ [`rubric_score_${of}`]: score })}
        errors={errorsAt(errors, `/rubric_score_${of}`)}
      />
    </div>
  );

  // Autocomplete would keep the ticket's text in the browser, and some spelling checkers send it away.
  return (
    <Form
      ref={element}
      className="draft with-aside"
      autoComplete="off"
      spellCheck={false}
      onSubmit={submit}
    >
      <div className="stack">
        <Section title="The request">
          <TextArea
            {...text("prompt")}
            hint="Paste what the customer asked for, as it is."
            className="tall"
            required
          />
          <TextArea
            {...text("stated_objective")}
            hint="What they were trying to achieve."
            required
          />
          <TextArea {...text("platform_output_or_diagnosis")} hint="Optional." />
        </Section>
        <Section title="The pair" summary={<span className="small">{SCORE_HINT}</span>}>
          <div className="columns">
            {output("rejected", "The output that failed.")}
            {output("preferred", "The result that works.")}
          </div>
          {needsExplaining(form) && (
            <TextArea
              label={EXPLANATION_LABEL}
              hint="A tie or a loss is rejected without it."
              required
              {...label(EXPLANATION)}
            />
          )}
        </Section>
        <Section title="The fix">
          <TextArea {...text("engineer_diagnosis")} hint="Optional. What was wrong." />
          <TextArea label="Steps taken" hint="One a line." {...bound("engineer_remediation")} />
        </Section>
      </div>
      <div className="stack">
        <Section title="The ticket">
          <TextField
            label="Ticket id"
            required
            readOnly={revising}
            {...bound("source_ticket_id")}
          />
          <TextArea
            label="Names to remove"
            hint="The requester, their company, their domain. Put commas or new lines between them. They are never stored."
            {...bound("known_identifiers")}
          />
          {!revising && (
            <>
              <TextField
                label="Closed at"
                hint="It starts the delivery clock."
                type="datetime-local"
                max="9999-12-31T00:00"
                {...bound("ticket_closed_at")}
              />
              <TextField
                label="Customer reference"
                hint="Lets one opt-out withdraw all of a customer's records."
                {...bound("customer_ref")}
              />
              {holds(program, "MANAGER") && (
                <TextField
                  label="Author"
                  hint="A member's handle, if it is not you."
                  {...bound("author")}
                />
              )}
            </>
          )}
          {labelFields.map(({ name, title = inWords(name), description, choices, required }) =>
            choices ? (
              <Select
                key={name}
                label={title}
                hint={description}
                required={required}
                options={["", ...choices].map((value) => ({ value, label: value }))}
                {...label(name)}
              />
            ) : (
              <TextField
                key={name}
                label={title}
                hint={description}
                required={required}
                {...label(name)}
              />
            ),
          )}
          <More
            open={
              form.labels + form.lawful_basis + form.notes !== "" ||
              bound("labels").errors.length > namedErrors.length
            }
          >
            <TextArea
              label="Other labels"
              hint="A JSON object."
              className="mono"
              {...bound("labels")}
              errors={bound("labels").errors.filter((message) => !namedErrors.includes(message))}
            />
            <TextField label="Lawful basis" {...bound("lawful_basis")} />
            <TextArea label="Redaction notes" {...bound("notes")} />
          </More>
          <Checkbox
            label="The customer consented to training use, and has not opted out"
            required
            value={form.consented}
            onChange={(consented) => change({ consented })}
          />
          <Refusals errors={errors} except={Object.keys(form).map((name) => `/${name}`)} />
          <Button type="submit" variant="primary" busy={previewing.busy}>
            Check the redaction
          </Button>
        </Section>
      </div>
    </Form>
  );
}

/** It opens when it has something to show, and only the author closes it. */
function More({ open, children }: { open: boolean; children: ReactNode }) {
  const [opened, setOpened] = useState(open);
  if (open && !opened) setOpened(true);
  return (
    <details className="more-fields" open={opened}>
      <summary>More fields</summary>
      <div className="stack">{children}</div>
    </details>
  );
}
