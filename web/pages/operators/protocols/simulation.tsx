/** The graph of a valid document, and a run of it on made-up responses. */
import { useMemo, useState } from "react";
import { isAt, type Refusal, useQuery } from "../../../api/hooks";
import { Status } from "../../../components/badge";
import { Button } from "../../../components/button";
import { Section } from "../../../components/page";
import { ProtocolGraph } from "../../../components/protocol-graph";
import { useSettled } from "../../../components/settled";
import { Notice } from "../../../components/states";
import { counted } from "../../../components/words";
import * as api from "../../../generated/graphql";
import { explain } from "../../reviews/judgment";
import RubricFields from "../../reviews/rubric-fields";
import { CampaignSelect } from "../choices";

interface Props {
  document: unknown;
  diagram: api.GraphFragment;
  note?: string;
}

interface Node {
  id: string;
  reviewers?: { count: number };
  rubric?: { response_schema: unknown };
}

/** In running order. */
function seatsOf({ document, diagram }: Props) {
  const { nodes } = document as { nodes: Node[] };
  return diagram.boxes.flatMap(({ nodeId }) => {
    const { reviewers, rubric } = nodes.find(({ id }) => id === nodeId) ?? {};
    return Array.from({ length: reviewers?.count ?? 0 }, (_, index) => ({
      name: `${nodeId}, seat ${index + 1}`,
      nodeId,
      schema: rubric?.response_schema,
    }));
  });
}

/** A form that nobody has touched gives an empty object. */
const isGiven = (response: unknown) => response != null && JSON.stringify(response) !== "{}";

/** One response's refusals, as if it had been sent alone. */
function errorsOf(errors: Refusal[], index: number): Refusal[] {
  const pointer = `/responses/${index}`;
  return errors
    .filter((error) => isAt(error, pointer))
    .map((error) => ({ ...error, path: error.path?.slice(pointer.length) }));
}

type Answers = Record<string, unknown>;

export function Simulation({ note, ...protocol }: Props) {
  const [running, setRunning] = useState(false);
  // They outlast a visit to the document, so that a change can be tried on the same responses.
  const [answers, setAnswers] = useState<Answers>({});
  return (
    <Section
      title={running ? "Simulation" : "Graph"}
      summary={
        note ??
        (running && "Make up a response for each seat. Nothing is stored, and no model is called.")
      }
      actions={
        <Button onClick={() => setRunning(!running)}>
          {running ? "Back to the document" : "Simulate"}
        </Button>
      }
    >
      {running ? (
        <Run {...protocol} {...{ answers, setAnswers }} />
      ) : (
        <ProtocolGraph diagram={protocol.diagram} />
      )}
    </Section>
  );
}

interface RunProps extends Props {
  answers: Answers;
  setAnswers: (change: (last: Answers) => Answers) => void;
}

function Run({ document, diagram, answers, setAnswers }: RunProps) {
  const seats = useMemo(() => seatsOf({ document, diagram }), [document, diagram]);
  const [campaign, setCampaign] = useState("");
  const settled = useSettled(answers);
  const sent = seats.filter(({ name }) => isGiven(settled[name]));
  const responses = sent.map(({ nodeId, name }) => ({ nodeId, response: settled[name] }));
  const { data, error } = useQuery(
    api.DryRunDocument,
    { document, responses, campaign: campaign || null },
    { keepPrevious: true },
  );
  const { simulation, userErrors = [] } = data?.simulateProtocol ?? {};

  // A node's seats appear when the run reaches it, and stay while they hold a response.
  const reached = simulation?.nodeResults.filter(({ status }) => status === "RUNNING") ?? [];
  const shown = new Set(
    [...reached, ...seats.filter(({ name }) => isGiven(answers[name])), ...sent].map(
      ({ nodeId }) => nodeId,
    ),
  );
  return (
    <div className="simulation columns">
      <div className="stack">
        {seats
          .filter(({ nodeId }) => shown.has(nodeId))
          .map(({ name, schema }) => (
            <fieldset key={name} className="seat">
              <legend>{name}</legend>
              <RubricFields
                schema={schema}
                value={answers[name]}
                onChange={(response) => setAnswers((last) => ({ ...last, [name]: response }))}
                errors={errorsOf(
                  userErrors,
                  sent.findIndex((seat) => seat.name === name),
                )}
              />
            </fieldset>
          ))}
        <CampaignSelect
          label="Count the reviewers of"
          none="No campaign"
          hint="It warns if a node has too few."
          value={campaign}
          onChange={setCampaign}
        />
      </div>
      <div className="stack sticky">
        <div className="stack tight" aria-live="polite">
          {simulation && <Result simulation={simulation} />}
          {userErrors[0] && <Notice tone="bad">{userErrors[0].message}</Notice>}
          {error && <Notice tone="bad">{error.message}</Notice>}
        </div>
        <ProtocolGraph diagram={diagram} results={simulation?.nodeResults ?? []} />
      </div>
    </div>
  );
}

function Result({
  simulation: { outcome, waitingOn, nodeResults, warnings },
}: {
  simulation: NonNullable<api.DryRunQuery["simulateProtocol"]["simulation"]>;
}) {
  return (
    <>
      {outcome && (
        <p>
          <strong>It ends in</strong> <Status value={outcome} />
        </p>
      )}
      {waitingOn.map(({ nodeId, missingCount }) => (
        <p key={nodeId}>
          <strong>{nodeId}</strong> waits for {counted(missingCount, "response")}.
        </p>
      ))}
      {nodeResults.map(
        ({ nodeId, reduction }) =>
          reduction && (
            <p key={nodeId} className="hint">
              {nodeId}: {explain(reduction)}
            </p>
          ),
      )}
      {warnings.map(({ code, nodeId, message }) => (
        <Notice key={`${code} ${nodeId}`} tone="warn">
          {message}
        </Notice>
      ))}
    </>
  );
}
