import { Link, useParams } from "wouter";
import { save } from "../../api/files";
import { useLive, useQuery } from "../../api/hooks";
import { request } from "../../api/transport";
import { Badge, ProcessStatus, Status } from "../../components/badge";
import { Button } from "../../components/button";
import { Page, Section } from "../../components/page";
import { ProtocolGraph } from "../../components/protocol-graph";
import { Empty, Loaded, Notice } from "../../components/states";
import { Time } from "../../components/time";
import { toast } from "../../components/toast";
import * as api from "../../generated/graphql";
import { useViewer } from "../../shell/viewer";
import { End } from "../operators/processes/end";
import { recordPath } from "../programs/records/row";
import { Cited, explain, Judgment } from "./judgment";
import { Material } from "./material";
import "./reviews.css";
import { responseSchemaOf } from "./schemas";
import { Subject } from "./subject";
import { EXPIRY_CAUSES, INCONCLUSIVE_REASONS } from "./wording";

type Process = api.ProcessRecordFragment;

export default function ProcessPage() {
  const { id } = useParams<{ id: string }>();
  const query = useQuery(api.ProcessPageDocument, { id });
  useLive(api.ProcessChangedDocument, { id, after: query.data?.eventCursor });
  return (
    <Loaded query={query}>
      {({ reviewProcess }) =>
        reviewProcess ? (
          <ProcessRecord process={reviewProcess} />
        ) : (
          <Page title="Not found">
            <Empty title="There is no such review, or you may not see it" />
          </Page>
        )
      }
    </Loaded>
  );
}

function ProcessRecord({ process }: { process: Process }) {
  const { id, subject, protocol, nodeResults, inconclusiveReason, finishedAt } = process;
  const { operator } = useViewer();
  const results = new Map(nodeResults.map((result) => [result.nodeId, result]));
  const files = [...(subject.artifacts ?? []), ...(subject.problemRevision?.referenceInputs ?? [])];
  const recordId = (process.invokedBy as { rlhf_record_id?: string } | null)?.rlhf_record_id;
  return (
    <Page
      title={subject.title}
      summary={
        <output className="row">
          <ProcessStatus process={process} /> {protocol.title}
        </output>
      }
      actions={
        <>
          {recordId && <OpenRecord id={recordId} />}
          <Button onClick={() => saveRecord(id).catch((error: Error) => toast(error.message))}>
            Download as JSON
          </Button>
          {operator && !finishedAt && <End process={process} />}
        </>
      }
    >
      {inconclusiveReason && (
        <Notice tone="warn">{INCONCLUSIVE_REASONS[inconclusiveReason]}</Notice>
      )}
      {process.blinded && (
        <Notice>You may yet review this subject, so you see only what its reviewers may.</Notice>
      )}
      <div className="process">
        <Section title="Protocol">
          <ProtocolGraph diagram={protocol.diagram} results={nodeResults} />
        </Section>
        <div className="stack">
          <Subject
            subject={subject}
            facts={{
              Started: <Time at={process.createdAt} />,
              Finished: finishedAt && <Time at={finishedAt} />,
            }}
          >
            {files.map((file) => (
              <Material key={file.id} material={file} openAtFirst={false} />
            ))}
            {!subject.artifacts && (
              <p className="entry muted small">
                Any files that were submitted are open only to the submitter, operators, and
                reviewers with a live or completed claim.
              </p>
            )}
          </Subject>
          {protocol.diagram.boxes.map((box) => (
            <Node
              key={box.nodeId}
              box={box}
              files={files}
              schema={responseSchemaOf(protocol.document, box.nodeId)}
              result={results.get(box.nodeId)!}
            />
          ))}
        </div>
      </div>
    </Page>
  );
}

/** Seeing a review does not open its RLHF record, so the link waits for the server's word. */
function OpenRecord({ id }: { id: string }) {
  const record = useQuery(api.ReviewedRecordDocument, { id }).data?.rlhfRecord;
  return (
    record && (
      <Link className="button" href={recordPath(record)}>
        Open the record
      </Link>
    )
  );
}

async function saveRecord(id: string) {
  const { reviewProcess } = await request(api.ProcessFileDocument, { id });
  save(JSON.stringify(reviewProcess?.record, null, 2), `${id}.json`);
}

/** What a node's judgments are read against. */
interface Asked {
  files: api.ReadingFragment[];
  schema: unknown;
}

interface NodeProps extends Asked {
  box: api.GraphFragment["boxes"][number];
  result: Process["nodeResults"][number];
}

function Node({ box, result: { status, deadline, reduction, assignments }, ...asked }: NodeProps) {
  const running = status === "RUNNING";
  return (
    <Section
      title={box.nodeId}
      summary={
        <span className="small">
          {box.summary}
          {box.output && " · decides the outcome"}
          {running && deadline && (
            <>
              {" · deadline "}
              <Time at={deadline} />
            </>
          )}
        </span>
      }
      actions={<Status value={reduction?.outcome ?? status} />}
    >
      {reduction && <p>{explain(reduction)}</p>}
      {running && assignments.length === 0 && (
        <p className="muted">Nobody has claimed a seat yet.</p>
      )}
      {assignments.map((assignment) => (
        <Assignment key={assignment.id} assignment={assignment} {...asked} />
      ))}
    </Section>
  );
}

const modelOf = (spec: unknown) => (spec as { model: string } | null)?.model;

function Assignment({ assignment, ...asked }: Asked & { assignment: api.NodeAssignmentFragment }) {
  const { id, status, reviewer, judgment, expiryCause, declineReason, waiting } = assignment;
  const mine = reviewer?.id === useViewer().id;
  const helper = modelOf(assignment.assistance);
  return (
    <article className="entry stack tight">
      <div className="row">
        <h3>{reviewer?.handle ?? modelOf(assignment.agent) ?? "A reviewer"}</h3>
        {status === "ACCEPTED" ? <Badge tone="info">Reviewing</Badge> : <Status value={status} />}
        <span className="muted small">
          <Time at={assignment.settledAt ?? assignment.createdAt} />
          {helper && ` · assisted by ${helper}`}
        </span>
        {mine && <Link href={`/reviews/${id}`}>Open your review</Link>}
      </div>
      {assignment.omittedMaterials.map(({ resourceUri, reason }) => (
        <p key={resourceUri} className="small text">
          <Badge tone="warn">Not sent</Badge> <Cited uri={resourceUri} files={asked.files} />{" "}
          {reason}
        </p>
      ))}
      {judgment && <Judgment judgment={judgment} {...asked} />}
      {status === "COMPLETED" && !judgment && (
        <p className="muted">This judgment is withheld from you for now.</p>
      )}
      {expiryCause && <p className="muted">{EXPIRY_CAUSES[expiryCause]}</p>}
      {declineReason && <p className="text">{declineReason}</p>}
      {waiting && <p className="muted text">{waiting.reason}</p>}
    </article>
  );
}
