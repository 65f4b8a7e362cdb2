import { useEffect, useRef, useState } from "react";
import { errorsAt, useMutation } from "../../api/hooks";
import { Button } from "../../components/button";
import { Form, TextArea, TextField } from "../../components/fields";
import { Section } from "../../components/page";
import { onDemand } from "../../components/on-demand";
import { Refusals } from "../../components/states";
import { toast } from "../../components/toast";
import * as api from "../../generated/graphql";
import { Assistance, type Policy } from "./assistance";
import { Citations } from "./citations";
import { changedAt, discardDraft, inputOf, useDraft } from "./draft";
import { useFilters } from "./filters";
import { TimeLeft } from "./hold";
import { COMMAND, useKeys } from "./keys";
import { Leave } from "./leave";
import { AnnotationFields } from "./rlhf-fields";
import { isAnnotation } from "./rlhf-record";

const RubricFields = onDemand(() => import("./rubric-fields"));

const SHOWN_BESIDE = ["/response", "/rationaleMd", "/confidence", "/citations", "/assistance"];

interface Props {
  assignment: api.OwnAssignmentFragment;
  bundle: api.BriefFragment;
}

export function ResponseForm({ assignment, bundle }: Props) {
  const { id, holdUntil } = assignment;
  const { filters, open } = useFilters();
  const [draft, edit] = useDraft(assignment);
  const form = useRef<HTMLFormElement>(null);
  const respond = useMutation(api.RespondDocument);
  const claimNext = useMutation(api.ClaimNextDocument);
  const [sent, setSent] = useState(draft);
  const errors = respond.errors.filter(
    ({ path }) => !path || !changedAt(path, inputOf(id, sent), inputOf(id, draft)),
  );
  const busy = respond.busy || claimNext.busy;

  async function submit(andNext: boolean) {
    if (busy || !form.current?.reportValidity()) return;
    setSent(draft);
    if (!(await respond.run({ input: inputOf(id, draft) }))) return;
    discardDraft(assignment);
    const next = andNext ? await claimNext.run(filters) : undefined;
    toast(
      andNext && !next ? "Review submitted. No other seat could be claimed." : "Review submitted.",
    );
    open(next?.assignment?.id);
  }

  useKeys((event) => {
    if (event.key !== "Enter") return;
    if (event.ctrlKey || event.metaKey) void submit(event.shiftKey);
    // A judgment is final, so a stray Enter in a field does not send it.
    else if (!(event.target instanceof HTMLInputElement)) return;
    event.preventDefault();
  });

  const refused = respond.errors.length > 0;
  useEffect(() => {
    if (!refused) return;
    const marked = form.current?.querySelector<HTMLElement>(
      "[aria-invalid] input, [aria-invalid]:not(div)",
    );
    if (marked) marked.focus();
    // After a shortcut, the notice by the buttons may be out of view.
    else form.current?.querySelector(".submit")?.scrollIntoView({ block: "nearest" });
  }, [refused]);

  const answer = {
    schema: bundle.responseSchema,
    value: draft.response,
    onChange: (response: unknown) => edit({ response }),
    errors,
  };
  const optional = (label: string, required: boolean) => (required ? label : `${label} (optional)`);

  return (
    <Section title="Your review" actions={holdUntil && <TimeLeft until={holdUntil} />}>
      <Form ref={form} onSubmit={() => submit(false)}>
        {isAnnotation(bundle) ? <AnnotationFields {...answer} /> : <RubricFields {...answer} />}
        <TextArea
          label={optional("Rationale", bundle.rationaleRequired)}
          placeholder="Why, in Markdown"
          errors={errorsAt(errors, "/rationaleMd")}
          value={draft.rationaleMd}
          onChange={(rationaleMd) => edit({ rationaleMd })}
        />
        {bundle.materials.length > 0 && (
          <Citations
            bundle={bundle}
            citations={draft.citations}
            onChange={(citations) => edit({ citations })}
            errors={errors}
          />
        )}
        <TextField
          label={optional("Confidence in percent", bundle.confidenceRequired)}
          type="number"
          min={0}
          max={100}
          step="any"
          placeholder="0 to 100"
          errors={errorsAt(errors, "/confidence")}
          value={draft.confidence}
          onChange={(confidence) => edit({ confidence })}
        />
        <Assistance
          policy={bundle.assistancePolicy as Policy | null}
          {...{ draft, edit, errors }}
        />
        <div className="submit stack tight">
          <Refusals errors={errors} except={SHOWN_BESIDE} />
          <div className="row">
            <Button type="submit" busy={busy} aria-keyshortcuts="Control+Enter Meta+Enter">
              Submit <kbd aria-hidden>{COMMAND} ↵</kbd>
            </Button>
            <Button
              variant="primary"
              busy={busy}
              aria-keyshortcuts="Control+Shift+Enter Meta+Shift+Enter"
              onClick={() => submit(true)}
            >
              Submit and next <kbd aria-hidden>{COMMAND} ⇧ ↵</kbd>
            </Button>
          </div>
        </div>
      </Form>
      <Leave assignment={assignment} />
    </Section>
  );
}
