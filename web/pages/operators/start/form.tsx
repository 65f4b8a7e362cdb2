import { useState } from "react";
import { Link, useLocation } from "wouter";
import { errorsAt, useMutation, useQuery } from "../../../api/hooks";
import { Button } from "../../../components/button";
import { Checkbox, Choice, Form, TextField } from "../../../components/fields";
import { Section } from "../../../components/page";
import { ProtocolGraph } from "../../../components/protocol-graph";
import { Notice, Refusals } from "../../../components/states";
import { toast } from "../../../components/toast";
import * as api from "../../../generated/graphql";
import { bySlug, OptionalSelect } from "../choices";
import { type Edit, randomKey, useParameter } from "../state";
import { useTransfers } from "./files";
import type { Plan } from "./plan";
import { fieldsOf, NewSubject, SubmittedSubject } from "./subject";

interface Props {
  plan: Plan;
  edit: Edit<Plan>;
  forget: () => void;
  campaigns: { slug: string; public: boolean }[];
  problems: { slug: string }[];
  protocols: { slug: string; title: string }[];
}

/** No slug can be this. */
const NO_CAMPAIGN = "-";

const SHOWN_BESIDE = ["/title", "/summary", "/artifacts", "/campaign", "/problem", "/protocol"];

const subjectOf = (plan: Plan, kind?: api.SubjectKind): api.CreateSubjectInput => ({
  kind,
  title: plan.title,
  summary: plan.summary || null,
  notes: plan.notes || null,
  campaign: plan.campaign || null,
  problem: plan.problem || null,
  submitterId: plan.submitterIds[0],
  organizationId: plan.organizationId || null,
  artifacts: plan.files.map(({ size: _size, ...artifact }) => artifact),
  // One key cannot serve two mutations.
  idempotencyKey: `${plan.idempotencyKey}:subject`,
});

/** The address can name a version by its id, which the list of current ones lacks. */
function protocolOptions(
  current: Props["protocols"],
  chosen: api.ProtocolLineFragment | null | undefined,
  value: string,
) {
  const options = current.map(({ slug, title }) => ({
    value: slug,
    label: title === slug ? slug : `${title} (${slug})`,
  }));
  return chosen?.id === value
    ? [
        { value, label: `${chosen.title} (${chosen.current ? "current" : "an earlier"} version)` },
        ...options,
      ]
    : options;
}

export function StartForm({ plan, edit, forget, campaigns, problems, protocols }: Props) {
  const [, navigate] = useLocation();
  const [asked, setAsked] = useParameter("protocol");
  const protocol = asked || (protocols.length === 1 ? protocols[0]!.slug : "");
  const details = useQuery(api.ProtocolPageDocument, { id: protocol }, { enabled: !!protocol });
  const chosenProtocol = details.data?.reviewProtocol;
  const chosen = useQuery(
    api.SubjectNamedDocument,
    { id: plan.subjectId },
    { enabled: !!plan.subjectId },
  ).data;
  const sending = useTransfers((file) => edit(({ files }) => ({ files: [...files, file] })));
  const [add, begin] = [useMutation(api.AddSubjectDocument), useMutation(api.BeginReviewDocument)];
  const [unready, setUnready] = useState("");
  const busy = add.busy || begin.busy || details.isLoading;
  const errors = [...add.errors, ...begin.errors];
  const field = fieldsOf({ plan, edit, errors });
  const campaign = plan.campaign ?? "";
  const isNew = plan.source === "new";

  function whyUnready(): string {
    if (!chosenProtocol) return "Choose a protocol.";
    if (!isNew) return plan.subjectId ? "" : "Choose a subject.";
    if (plan.campaign === null) return "Choose a campaign.";
    if (sending.transfers.some(({ error }) => error))
      return "A file was not uploaded. Remove it, or add it again.";
    return sending.transfers.length > 0 ? "Wait until the files are uploaded." : "";
  }

  async function start() {
    if (busy) return;
    setUnready(whyUnready());
    if (whyUnready()) return;
    add.reset();
    begin.reset();
    const subjectId = isNew
      ? (await add.run({ input: subjectOf(plan, chosenProtocol?.subjectKind) }))?.subject?.id
      : plan.subjectId;
    if (!subjectId) return;
    const { distinctReviewers, idempotencyKey } = plan;
    const started = await begin.run({
      input: { protocol, subjectId, distinctReviewers, idempotencyKey },
    });
    if (started?.process) {
      forget();
      toast("The review has started.");
      navigate(`/review-processes/${started.process.id}`);
    } else if (isNew) {
      // The subject exists now and has taken its uploads, so another try must use it.
      edit({ source: "submitted", subjectId, files: [] });
      toast("The subject was saved. Trying again will use it.");
    }
  }

  return (
    <Form className="split" onSubmit={start}>
      <Section title="Subject">
        <div className="columns">
          <OptionalSelect
            label="Campaign"
            none={isNew ? "Choose one" : "Any"}
            options={[
              ...campaigns.map(({ slug, public: open }) => ({
                value: slug,
                label: open ? `${slug} (public)` : slug,
              })),
              ...(isNew ? [{ value: NO_CAMPAIGN, label: "No campaign" }] : []),
            ]}
            errors={errorsAt(errors, "/campaign")}
            value={isNew && plan.campaign === "" ? NO_CAMPAIGN : campaign}
            onChange={(slug) =>
              edit({
                campaign: slug === NO_CAMPAIGN ? "" : slug || null,
                problem: "",
                subjectId: "",
              })
            }
          />
          {isNew && problems.length > 0 && (
            <OptionalSelect
              label="Problem"
              none="None"
              options={bySlug(problems)}
              {...field("problem")}
            />
          )}
        </div>
        <Choice
          label="What to review"
          options={[
            { value: "new", label: "Something new" },
            { value: "submitted", label: "Something already submitted" },
          ]}
          value={plan.source}
          onChange={(source) => edit({ source, subjectId: "", idempotencyKey: randomKey() })}
        />
        {isNew ? (
          <NewSubject {...{ plan, edit, errors, sending }} />
        ) : (
          <SubmittedSubject {...{ plan, edit, campaign, chosen }} />
        )}
      </Section>
      <Section title="Review">
        <OptionalSelect
          label="Protocol"
          none="Choose one"
          hint={
            <>
              Or <Link href="/protocols/new">make one from a template</Link>. This form is kept.
            </>
          }
          options={protocolOptions(protocols, chosenProtocol, protocol)}
          errors={errorsAt(errors, "/protocol")}
          value={protocol}
          onChange={setAsked}
        />
        {chosenProtocol && (
          <Preview
            protocol={chosenProtocol}
            campaign={(isNew ? campaign : chosen?.subject?.campaign?.slug) || null}
          />
        )}
        <Checkbox
          label="Distinct reviewers"
          hint="Nobody may sit on two of its nodes."
          {...field("distinctReviewers")}
        />
        <details>
          <summary>Idempotency key</summary>
          <TextField
            label="Key"
            className="mono"
            maxLength={190}
            hint="Sending this form twice with one key starts one review."
            {...field("idempotencyKey")}
          />
        </details>
        {unready && unready === whyUnready() && <Notice tone="warn">{unready}</Notice>}
        <Refusals errors={errors} except={SHOWN_BESIDE} />
        <Button type="submit" variant="primary" busy={busy}>
          Start review
        </Button>
      </Section>
    </Form>
  );
}

/** Says beforehand if the review would stall for want of reviewers. */
function Preview({
  protocol: { document, diagram },
  campaign,
}: {
  protocol: api.WholeProtocolFragment;
  campaign: string | null;
}) {
  const warnings = useQuery(api.DryRunDocument, { document, campaign }).data?.simulateProtocol
    .simulation?.warnings;
  return (
    <>
      <ProtocolGraph diagram={diagram} />
      {warnings
        ?.filter(({ code }) => code === "POOL_TOO_SMALL")
        .map(({ nodeId, message }) => (
          <Notice key={nodeId} tone="warn">
            {message}
          </Notice>
        ))}
    </>
  );
}
