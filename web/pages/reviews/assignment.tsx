import { useEffect } from "react";
import { Link, Redirect, useParams } from "wouter";
import { useLive, useMutation, useQuery } from "../../api/hooks";
import { Status } from "../../components/badge";
import { Button } from "../../components/button";
import { Page, Section } from "../../components/page";
import { Empty, Loaded, Refusals } from "../../components/states";
import * as api from "../../generated/graphql";
import { useViewer } from "../../shell/viewer";
import { Brief } from "./brief";
import { discardOldDrafts, storedDraft } from "./draft";
import { useFilters } from "./filters";
import { HoldWarning } from "./hold";
import { Judgment } from "./judgment";
import { ResponseForm } from "./response-form";
import "./reviews.css";
import { EXPIRY_CAUSES } from "./wording";

type Props = { assignment: api.OwnAssignmentFragment };

export default function AssignmentPage() {
  const { id } = useParams<{ id: string }>();
  const viewer = useViewer();
  const query = useQuery(api.AssignmentPageDocument, { id });
  const processId = query.data?.reviewAssignment?.processId;
  useLive(api.ProcessChangedDocument, {
    id: processId ?? "",
    after: processId && query.data?.eventCursor,
  });
  useEffect(discardOldDrafts, []);

  return (
    <Loaded query={query}>
      {({ reviewAssignment: assignment }) => {
        if (!assignment) {
          return (
            <Page title="Not found">
              <Empty title="There is no such assignment, or you may not see it" />
            </Page>
          );
        }
        if (assignment.reviewer?.id !== viewer.id)
          return <Redirect replace to={`/review-processes/${processId}`} />;
        return <Assignment assignment={assignment} />;
      }}
    </Loaded>
  );
}

function Assignment({ assignment }: Props) {
  const { subjectTitle, protocolTitle, nodeId, processId, status, holdUntil, bundle } = assignment;
  const { pathTo } = useFilters();
  return (
    <Page
      title={subjectTitle}
      summary={`${protocolTitle} · ${nodeId}`}
      actions={
        <>
          <Link className="button" href={`/review-processes/${processId}`}>
            See the process
          </Link>
          <Link className="button" href={pathTo()}>
            All reviews
          </Link>
        </>
      }
    >
      {status === "ACCEPTED" && holdUntil && (
        <HoldWarning until={holdUntil} subject={subjectTitle} />
      )}
      {bundle ? (
        <div className="assignment">
          <Brief bundle={bundle} processId={processId} />
          <div className="response">
            {status === "ACCEPTED" ? (
              <ResponseForm assignment={assignment} bundle={bundle} />
            ) : (
              <Settled assignment={assignment} />
            )}
          </div>
        </div>
      ) : (
        <Settled assignment={assignment} />
      )}
    </Page>
  );
}

function Settled({ assignment }: Props) {
  const { status, judgment, bundle } = assignment;
  return (
    <Section title="Your review" actions={<Status value={status} />}>
      {judgment && (
        <Judgment judgment={judgment} schema={bundle?.responseSchema} files={bundle?.materials} />
      )}
      {status === "DECLINED" && (
        <p>You declined this seat, and it went back to the other reviewers.</p>
      )}
      {status === "EXPIRED" && <Expired assignment={assignment} />}
    </Section>
  );
}

function Expired({ assignment }: Props) {
  const { processId, nodeId, expiryCause } = assignment;
  const { open } = useFilters();
  const claim = useMutation(api.ClaimDocument);
  const draft = storedDraft(assignment);

  async function claimAgain() {
    const claimed = await claim.run({ processId, nodeId });
    if (claimed) open(claimed.assignment?.id);
  }
  return (
    <>
      <p role="alert">
        {expiryCause && EXPIRY_CAUSES[expiryCause]} {draft && "Your draft is kept in this browser."}
      </p>
      {draft && (
        <Judgment
          judgment={{
            ...draft,
            confidence: null,
            citations: draft.citations.map((citation) => ({
              locator: null,
              quote: null,
              ...citation,
            })),
          }}
        />
      )}
      <Refusals errors={claim.errors} />
      {(expiryCause === "LAPSED" || expiryCause === "RELEASED") && (
        <div>
          <Button variant="primary" busy={claim.busy} onClick={claimAgain}>
            Claim again
          </Button>
        </div>
      )}
    </>
  );
}
