import { lazy, Suspense, useEffect, useRef, useState } from "react";
import { errorsAt, type Refusal, useMutation } from "../../api/hooks";
import { Button } from "../../components/button";
import { Confirm } from "../../components/dialog";
import { Form, Group, Select, TextArea, TextField } from "../../components/fields";
import { Section } from "../../components/page";
import { Loading, Refusals } from "../../components/states";
import { toast } from "../../components/toast";
import * as api from "../../generated/graphql";
import { Citations } from "./citations";
import { discardDraft, type Draft, type Edit, inputOf, useDraft } from "./draft";
import { useFilters } from "./filters";
import { HoldWarning, TimeLeft } from "./hold";
import { COMMAND, useKeys } from "./keys";
import { AnnotationFields } from "./rlhf-fields";
import { isAnnotation } from "./rlhf-record";

const RubricFields = lazy(() => import("./rubric-fields"));

const SHOWN_BESIDE = ["/response", "/rationaleMd", "/confidence", "/citations", "/assistance"];

interface Props {
  assignment: api.OwnAssignmentFragment;
  bundle: api.BriefFragment;
}

export function ResponseForm({ assignment, bundle }: Props) {
  const { id, holdUntil, subjectTitle } = assignment;
  const { filters, open } = useFilters();
  const [draft, edit] = useDraft(assignment);
  const form = useRef<HTMLFormElement>(null);
  const respond = useMutation(api.RespondDocument);
  const claimNext = useMutation(api.ClaimNextDocument);
  const { errors } = respond;
  const busy = respond.busy || claimNext.busy;

  async function submit(andNext: boolean) {
    if (busy || !form.current?.reportValidity()) return;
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

  const refused = errors.length > 0;
  useEffect(() => {
    if (refused)
      form.current
        ?.querySelector<HTMLElement>("[aria-invalid] input, [aria-invalid]:not(div)")
        ?.focus();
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
      {holdUntil && <HoldWarning until={holdUntil} subject={subjectTitle} />}
      <Form ref={form} onSubmit={() => submit(false)}>
        <Suspense fallback={<Loading />}>
          {isAnnotation(bundle) ? <AnnotationFields {...answer} /> : <RubricFields {...answer} />}
        </Suspense>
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

interface Policy {
  required: boolean;
  allowed: { provider: string; model: string }[];
}

function Assistance({
  policy,
  draft,
  edit,
  errors,
}: {
  policy: Policy | null;
  draft: Draft;
  edit: Edit;
  errors: Refusal[];
}) {
  const { required = false, allowed = [] } = policy ?? {};
  const [openAtFirst] = useState(required || draft.provider + draft.model !== "");
  const messages = errorsAt(errors, "/assistance");
  const chosen = allowed.findIndex(
    ({ provider, model }) => provider === draft.provider && model === draft.model,
  );
  return (
    <details open={openAtFirst || messages.length > 0}>
      <summary className="small">
        {required ? "Assistance" : "Assistance, if a model helped you"}
      </summary>
      {allowed.length > 0 ? (
        <Select
          label="Model"
          errors={messages}
          options={[
            { value: "-1", label: "None" },
            ...allowed.map(({ provider, model }, index) => ({
              value: String(index),
              label: `${provider}/${model}`,
            })),
          ]}
          value={String(chosen)}
          onChange={(index) => edit(allowed[Number(index)] ?? { provider: "", model: "" })}
        />
      ) : (
        <Group>
          <TextField
            label="Provider"
            value={draft.provider}
            onChange={(provider) => edit({ provider })}
          />
          <TextField
            label="Model"
            errors={messages}
            value={draft.model}
            onChange={(model) => edit({ model })}
          />
        </Group>
      )}
    </details>
  );
}

function Leave({ assignment }: Pick<Props, "assignment">) {
  const { id } = assignment;
  const { open } = useFilters();
  const [asking, setAsking] = useState(false);
  const [reason, setReason] = useState("");
  const giveBack = useMutation(api.GiveBackDocument);
  const decline = useMutation(api.DeclineDocument);

  async function onGiveBack() {
    if (!(await giveBack.run({ id }))) return;
    toast("Seat given back. Your draft is kept.");
    open();
  }
  async function onDecline() {
    if (!(await decline.run({ id, reason: reason || null }))) return;
    discardDraft(assignment);
    toast("Seat declined.");
    open();
  }
  return (
    <>
      <Refusals errors={giveBack.errors} />
      <div className="row leave">
        <Button variant="quiet" busy={giveBack.busy} onClick={onGiveBack}>
          Give back for now
        </Button>
        <Button variant="quiet" onClick={() => setAsking(true)}>
          Decline
        </Button>
      </div>
      {asking && (
        <Confirm
          title="Decline this seat?"
          action="Decline"
          danger
          mutation={decline}
          onClose={() => setAsking(false)}
          onConfirm={onDecline}
        >
          <p>It reopens for others, your draft is discarded, and you cannot claim it again.</p>
          <TextArea
            label="Reason (optional)"
            hint="Only you and operators see it."
            value={reason}
            onChange={setReason}
          />
        </Confirm>
      )}
    </>
  );
}
