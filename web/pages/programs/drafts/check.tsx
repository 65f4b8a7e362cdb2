import { type RefObject, useEffect, useRef, useState } from "react";
import type { Refusal } from "../../../api/hooks";
import { Button } from "../../../components/button";
import { Checkbox, Form, Group, TextField } from "../../../components/fields";
import { Section } from "../../../components/page";
import { Notice, Refusals } from "../../../components/states";
import { counted } from "../../../components/words";
import type { DraftPreviewQuery } from "../../../generated/graphql";
import { labelsInLines, PLACEHOLDER, RecordText, Redacted } from "../pair";
import { pairProblemInWords } from "../pair-problem";
import { CHECKLIST } from "../wording";
import { type Draft, namesOf } from "./draft";
import { selectedWords } from "./selection";

const MAX_TERM = 500;

type Preview = DraftPreviewQuery["previewRlhfDraft"];

/** What was sent, and what redaction made of it. */
export type Checked = Preview & { sent: Draft; draft: Draft };

interface Working {
  busy: boolean;
  errors: Refusal[];
}

interface Props {
  checked: Checked;
  terms: string[];
  /** Says whether the text was redacted again with them. */
  onTerms: (terms: string[]) => Promise<boolean>;
  previewing: Working;
  onEdit: () => void;
  onSubmit: (redacted: Draft) => unknown;
  sending: Working;
}

export function Check(props: Props) {
  const { sent, draft, spans } = props.checked;
  const root = useRef<HTMLDivElement>(null);
  const spansAt = Map.groupBy(spans, ({ path }) => path);
  // A span does not say which of an object's keys it is in, so these are shown as they will be stored.
  const { training_use: _use, opt_out: _out, ...consent } = draft.consent ?? {};
  const more = {
    "Labels, as stored": labelsInLines(draft.labels),
    "Consent, as stored": labelsInLines(consent),
    "Redaction notes, as stored": draft.redaction?.notes,
  };
  return (
    <div className="with-aside">
      <Section
        title="What is removed"
        actions={
          <output className="small muted">
            {spans.length > 0
              ? `${counted(spans.length, "span")} struck out`
              : "Nothing was found to remove"}
          </output>
        }
      >
        <div ref={root}>
          <RecordText
            content={sent}
            show={(text, path) => <Marked text={text} spans={spansAt.get(path) ?? []} />}
            more={more}
          />
        </div>
        <RemoveMore root={root} {...props} />
      </Section>
      <div className="follows">
        {/* The ticks are someone's word for one exact text, so a new text starts with none. */}
        <Vouch key={JSON.stringify(draft)} {...props} />
      </div>
    </div>
  );
}

function Marked({ text, spans }: { text: string; spans: Preview["spans"] }) {
  return (
    <p className="text">
      {spans.map(({ start, end, placeholder }, index) => (
        <span key={start}>
          <Redacted>{text.slice(spans[index - 1]?.end ?? 0, start)}</Redacted>
          <del className="removed" data-placeholder={placeholder}>
            {text.slice(start, end)}
          </del>
        </span>
      ))}
      <Redacted>{text.slice(spans.at(-1)?.end ?? 0)}</Redacted>
    </p>
  );
}

function RemoveMore({
  root,
  checked,
  terms,
  onTerms,
  previewing,
}: Props & { root: RefObject<HTMLElement | null> }) {
  const [term, setTerm] = useState("");
  const [selected, setSelected] = useState("");
  const [before, setBefore] = useState<string>();
  useEffect(() => {
    function take() {
      const words = root.current && selectedWords(root.current);
      if (!words) return;
      setSelected(words);
      setTerm(words);
    }
    document.addEventListener("selectionchange", take);
    return () => document.removeEventListener("selectionchange", take);
  }, [root]);

  const { known_identifiers: _terms, ...redacted } = checked.draft;
  const now = JSON.stringify(redacted);
  const problem =
    term.length > MAX_TERM
      ? `That is over ${MAX_TERM} characters. Remove it in parts, or edit the text.`
      : !term &&
        !previewing.busy &&
        before === now &&
        "That changed nothing. It must be whole words that are still in the text.";

  async function add() {
    if (term.length > MAX_TERM) return;
    // A selection's commas are the ticket's own. The redactor never reads across a placeholder.
    const parts = (term === selected ? [term] : namesOf(term)).flatMap((words) =>
      words.split(PLACEHOLDER).filter((part, index) => index % 2 === 0 && part.trim()),
    );
    if (!(await onTerms([...new Set([...terms, ...parts.map((part) => part.trim())])]))) return;
    getSelection()?.removeAllRanges();
    setBefore(now);
    setTerm("");
  }

  function putBack(term: string) {
    setBefore(undefined);
    if (!previewing.busy) void onTerms(terms.filter((other) => other !== term));
  }

  return (
    <>
      {" "}
      {terms.length > 0 && (
        <div className="row">
          {[...new Set(terms)].map((term) => (
            <button
              key={term}
              type="button"
              className="removable"
              aria-label={`Put back ${term}`}
              onClick={() => putBack(term)}
            >
              {term.length > 40 ? `${term.slice(0, 40)}…` : term}
            </button>
          ))}
        </div>
      )}
      <div className="remove-more stack tight">
        <Form className="" autoComplete="off" spellCheck={false} onSubmit={add}>
          <TextField
            label="Remove more"
            hint="Select words above, or type names with commas between them. They go wherever they stand."
            required
            value={term}
            onChange={setTerm}
            errors={problem ? [problem] : []}
          />
          <Button type="submit" busy={previewing.busy}>
            Remove
          </Button>
        </Form>
        <Refusals errors={previewing.errors} />
      </div>
    </>
  );
}

const inPlainWords = (error: Refusal): Refusal =>
  error.code === "DUPLICATE"
    ? {
        message:
          "This ticket already has a record. Its author or a manager can revise it, under Records.",
      }
    : error;

function Vouch({ checked: { draft, pairProblem }, previewing, onEdit, onSubmit, sending }: Props) {
  const [checklist, setChecklist] = useState<Record<string, boolean>>({});
  const [verified, setVerified] = useState(false);
  const { known_identifiers: _raw, ...redacted } = draft;
  const vouched = {
    ...redacted,
    redaction: { ...draft.redaction, checklist },
    preferred_verified: verified,
  };
  if (pairProblem) {
    return (
      <Section title="Pair check">
        <Notice tone="bad">
          <strong>It would be rejected as it stands.</strong>
          <p>{pairProblemInWords(pairProblem)}</p>
        </Notice>
        <Button variant="primary" onClick={onEdit}>
          Edit the text
        </Button>
      </Section>
    );
  }
  return (
    <Section title="Checklist">
      <Notice tone="good">
        The pair check passes: {draft.rubric_score_rejected} for the rejected output and{" "}
        {draft.rubric_score_preferred} for the preferred.
      </Notice>
      <Form autoComplete="off" onSubmit={() => onSubmit(vouched)}>
        <Group label="In the text that is left, I found:">
          {Object.entries(CHECKLIST).map(([item, label]) => (
            <Checkbox
              key={item}
              label={label}
              required
              value={checklist[item] ?? false}
              onChange={(ticked) => setChecklist({ ...checklist, [item]: ticked })}
            />
          ))}
        </Group>
        <Checkbox
          label="I saw the preferred output work in the client's tooling"
          hint="Without this, a second annotator must confirm it."
          value={verified}
          onChange={setVerified}
        />
        <Refusals errors={sending.errors.map(inPlainWords)} />
        <div className="row end">
          <Button busy={previewing.busy || sending.busy} onClick={onEdit}>
            Edit the text
          </Button>
          <Button type="submit" variant="primary" busy={previewing.busy || sending.busy}>
            Submit
          </Button>
        </div>
      </Form>
    </Section>
  );
}
