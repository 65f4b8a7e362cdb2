import { Link, useParams } from "wouter";
import { useQuery } from "../../../api/hooks";
import { Facts, Page, Section } from "../../../components/page";
import { Empty, Loaded, Notice } from "../../../components/states";
import { Time } from "../../../components/time";
import { counted, inWords } from "../../../components/words";
import * as api from "../../../generated/graphql";
import { Frame, holds, LEADS, type Program, RECORD_READERS } from "../frame";
import { labelsInLines, RecordText } from "../pair";
import { Label, Reject, Restart } from "./actions";
import { Due, recordPath, RecordStatus, Rejection } from "./row";
import { Withdraw } from "./withdraw";

interface Props {
  program: Program;
  record: api.RecordInFullFragment;
}

export default function RecordPage() {
  return <Frame roles={RECORD_READERS}>{(program) => <Found program={program} />}</Frame>;
}

function Found({ program }: { program: Program }) {
  const { id } = useParams<{ id: string }>();
  return (
    <Loaded query={useQuery(api.RecordPageDocument, { id })}>
      {({ rlhfRecord: record }) =>
        record?.program === program.slug ? (
          <InFull program={program} record={record} />
        ) : (
          <Page title="Not found">
            <Empty title="There is no such record, or you may not see it" />
          </Page>
        )
      }
    </Loaded>
  );
}

function InFull({ program, record }: Props) {
  return (
    <Page
      title="Record"
      summary={
        <output className="row">
          <RecordStatus record={record} /> <span className="mono text">{record.id}</span>
        </output>
      }
      actions={record.status !== "WITHDRAWN" && <Actions program={program} record={record} />}
    >
      <Rejection record={record} />
      {record.stalled && (
        <Notice tone="warn">
          Its review ended undecided. It waits for a manager to restart it.
        </Notice>
      )}
      {record.blinded && (
        <Notice>You may yet review this record, so its author and scores are withheld.</Notice>
      )}
      <div className="with-aside">
        <Section title="Text">
          {record.status === "WITHDRAWN" ? (
            <Empty title="Consent was withdrawn">
              Its text is erased, and its ticket cannot be submitted again.
            </Empty>
          ) : (
            <Text record={record} />
          )}
        </Section>
        <div className="stack record-facts">
          <Review record={record} />
          <History record={record} />
        </div>
      </div>
    </Page>
  );
}

function Actions({ program, record }: Props) {
  const [manages, leads] = [holds(program, "MANAGER"), holds(program, ...LEADS)];
  return (
    <>
      {manages && record.stalled && <Restart id={record.id} />}
      {/* Only those who may revise it are told the helpdesk's id. */}
      {record.ticketId && (
        <Link
          className={`button ${record.status === "REJECTED" ? "primary" : ""}`}
          href={`${recordPath(record)}/revise`}
        >
          {record.status === "REJECTED" ? "Rework" : "Revise"}
        </Link>
      )}
      {leads && <Label program={program} id={record.id} scores={record.goldScores} />}
      {leads && record.status === "ACCEPTED" && <Reject program={program} id={record.id} />}
      {manages && <Withdraw program={program} ticket={record.ticketId ?? record.sourceTicketId} />}
    </>
  );
}

function Text({ record }: Pick<Props, "record">) {
  const more = {
    Labels: labelsInLines(record.labels),
    "Lawful basis": record.consent?.lawfulBasis,
    "Redaction notes": record.redaction?.notes,
  };
  return (
    <RecordText
      content={{
        prompt: record.prompt,
        stated_objective: record.statedObjective,
        platform_output_or_diagnosis: record.platformOutputOrDiagnosis,
        rejected_output: record.rejectedOutput,
        preferred_output: record.preferredOutput,
        engineer_diagnosis: record.engineerDiagnosis,
        engineer_remediation: record.engineerRemediation,
      }}
      more={more}
    />
  );
}

const scores = (pair?: { rejected?: number | null; preferred?: number | null } | null) =>
  pair?.rejected && `${pair.rejected} rejected, ${pair.preferred} preferred`;

function Review({ record }: Pick<Props, "record">) {
  const { secondAnnotator, secondReviewer, reviewProcess, preference } = record;
  return (
    <Section
      title="Scores"
      actions={
        reviewProcess && (
          <Link className="small" href={`/review-processes/${reviewProcess.id}`}>
            Open its review
          </Link>
        )
      }
    >
      <Facts
        of={{
          Author: scores({
            rejected: record.rubricScoreRejected,
            preferred: record.rubricScorePreferred,
          }),
          "Second annotator": scores(record.secondScores),
          Gold: scores(record.goldScores),
          Preference: preference && inWords(preference),
          "Second review": secondAnnotator && inWords(secondAnnotator),
          "Reviewed by": secondReviewer?.handle,
          Agreement: inWords(record.agreement),
        }}
      />
    </Section>
  );
}

function History({ record }: Pick<Props, "record">) {
  const { ticketClosedAt, deliveredAt, redaction } = record;
  return (
    <Section title="History">
      <Facts
        of={{
          "Written by": record.author?.handle,
          Ticket: record.ticketId,
          Token: <span className="mono">{record.sourceTicketId}</span>,
          "Ticket closed": ticketClosedAt && <Time at={ticketClosedAt} />,
          Submitted: <Time at={record.createdAt} />,
          Delivered: deliveredAt && <Time at={deliveredAt} />,
          Revision: record.revision,
          Redacted: redaction?.spansRemoved != null && counted(redaction.spansRemoved, "span"),
        }}
      />
      <Due record={{ ...record, reworkDueAt: null }} />
    </Section>
  );
}
