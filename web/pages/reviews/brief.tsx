/** Everything that a reviewer is given to read. */
import { useState } from "react";
import { useQuery } from "../../api/hooks";
import { Status } from "../../components/badge";
import { Markdown } from "../../components/markdown";
import { Section } from "../../components/page";
import { type BriefFragment, ProcessProtocolDocument } from "../../generated/graphql";
import { explain, Judgment } from "./judgment";
import { Material } from "./material";
import { isAnnotation, RecordView } from "./rlhf-record";
import { responseSchemaOf } from "./schemas";
import { Subject } from "./subject";
import { Values } from "./values";

const OPEN_AT_FIRST = 3;
const FOLDED = "empanel.folded-rubric";

interface Props {
  bundle: BriefFragment;
  processId: string;
}

export function Brief({ bundle, processId }: Props) {
  const { materials, priorReviews, priorReductions, stageEvidence } = bundle;
  const record = isAnnotation(bundle)
    ? materials.find(({ filename }) => filename === "record.json")
    : undefined;
  const files = materials.filter((material) => material !== record);
  return (
    <div className="stack">
      <Rubric instructions={bundle.instructionsMd} />
      {record ? <RecordView material={record} /> : <Subject subject={bundle.subject} />}
      {priorReviews.length + priorReductions.length > 0 && (
        <PriorReviews bundle={bundle} processId={processId} />
      )}
      {Array.isArray(stageEvidence) && stageEvidence.length > 0 && (
        <Section title="Earlier stages">
          {stageEvidence.map((stage, index) => (
            <div key={index} className="entry">
              <Values of={stage} />
            </div>
          ))}
        </Section>
      )}
      {files.length > 0 && (
        <Section title="Materials">
          {files.map((material, index) => (
            <Material
              key={material.resourceUri}
              material={material}
              openAtFirst={index < OPEN_AT_FIRST}
            />
          ))}
        </Section>
      )}
    </div>
  );
}

function PriorReviews({ bundle: { materials, priorReviews, priorReductions }, processId }: Props) {
  const protocol = useQuery(ProcessProtocolDocument, { id: processId }).data?.reviewProcess
    ?.protocol;
  return (
    <Section title="Prior reviews">
      {priorReductions.map(({ nodeId, reduction }) => (
        <div key={nodeId} className="entry row">
          <h3>{nodeId}</h3> <Status value={reduction.outcome} /> {explain(reduction)}
        </div>
      ))}
      {priorReviews.map(({ nodeId, judgment }, index) => (
        <article key={index} className="entry stack tight">
          <h3>From {nodeId}</h3>
          <Judgment
            judgment={judgment}
            schema={responseSchemaOf(protocol?.document, nodeId)}
            files={materials}
          />
        </article>
      ))}
    </Section>
  );
}

/** Folded once, it stays folded from one assignment to the next, until its words differ. */
function Rubric({ instructions }: { instructions: string }) {
  const [openAtFirst] = useState(() => localStorage.getItem(FOLDED) !== instructions);
  return (
    <details
      className="card rubric"
      open={openAtFirst}
      onToggle={({ currentTarget }) =>
        localStorage.setItem(FOLDED, currentTarget.open ? "" : instructions)
      }
    >
      <summary>
        <h2>Rubric</h2>
      </summary>
      <Markdown>{instructions}</Markdown>
    </details>
  );
}
