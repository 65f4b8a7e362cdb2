import { Link } from "wouter";
import { useLive, usePages } from "../../../api/hooks";
import { ProcessStatus } from "../../../components/badge";
import { Page, Section } from "../../../components/page";
import { Empty } from "../../../components/states";
import { type Column, PagedTable } from "../../../components/table";
import { Time } from "../../../components/time";
import { inWords } from "../../../components/words";
import * as api from "../../../generated/graphql";
import { bySlug, CampaignSelect, OptionalSelect, useChoices } from "../choices";
import "../operators.css";
import { useParameter } from "../state";
import { End } from "./end";
import { Stalls } from "./stalls";

const STATES = new Map<string, Pick<api.ProcessListQueryVariables, "status" | "outcome">>([
  ["running", { status: "RUNNING" }],
  ["finished", { status: "FINISHED" }],
  ["accepted", { outcome: "ACCEPT" }],
  ["rejected", { outcome: "REJECT" }],
  ["unresolved", { outcome: "UNRESOLVED" }],
]);

const COLUMNS: Column<api.ProcessLineFragment>[] = [
  {
    name: "Subject",
    cell: ({ id, subject, protocol }) => (
      <>
        <Link href={`/review-processes/${id}`}>{subject.title}</Link>
        <p className="hint">{protocol.title}</p>
      </>
    ),
  },
  { name: "State", cell: (process) => <ProcessStatus process={process} /> },
  {
    name: "Waiting on",
    cell: ({ nodeResults }) =>
      nodeResults
        .filter(({ status }) => status === "RUNNING")
        .map(({ nodeId, deadline }) => (
          <p key={nodeId}>
            {nodeId}
            {deadline && (
              <span className="hint">
                {" · ends "}
                <Time at={deadline} />
              </span>
            )}
          </p>
        )),
  },
  { name: "Campaign", cell: ({ subject }) => subject.campaign?.slug },
  { name: "Started", cell: ({ createdAt }) => <Time at={createdAt} /> },
  {
    name: "Actions",
    kind: "actions",
    cell: (process) => !process.finishedAt && <End variant="quiet" process={process} />,
  },
];

export default function Processes() {
  const [campaign, setCampaign] = useParameter("campaign");
  const [protocol, setProtocol] = useParameter("protocol");
  const [state, setState] = useParameter("state");
  const scope = { campaign: campaign || null };
  const pages = usePages(
    api.ProcessListDocument,
    { ...scope, protocol: protocol || null, ...STATES.get(state) },
    ({ reviewProcesses }) => reviewProcesses,
    { keepPrevious: true },
  );
  useLive(api.AnyProcessChangedDocument, { ...scope, after: pages.data?.eventCursor });
  const protocols = useChoices().data?.reviewProtocols.nodes;

  const empty =
    campaign || protocol || state ? (
      <Empty title="No process matches">
        <Link href="/processes">Clear the filters</Link>
      </Empty>
    ) : (
      <Empty title="No review has started yet">
        <Link href="/start">Start the first one</Link>
      </Empty>
    );
  return (
    <Page
      title="Processes"
      actions={
        <div className="filters">
          <CampaignSelect
            label="Campaign"
            none="All campaigns"
            value={campaign}
            onChange={setCampaign}
          />
        </div>
      }
    >
      <Stalls {...scope} />
      <Section title="All, newest first">
        <div className="filters">
          <OptionalSelect
            label="State"
            none="Any"
            options={[...STATES.keys()].map((value) => ({ value, label: inWords(value) }))}
            value={STATES.has(state) ? state : ""}
            onChange={setState}
          />
          <OptionalSelect
            label="Protocol, current version"
            none="Any"
            options={bySlug(protocols)}
            value={protocol}
            onChange={setProtocol}
          />
        </div>
        <PagedTable
          label="Processes"
          pages={pages}
          keyOf={({ id }) => id}
          columns={COLUMNS}
          empty={empty}
        />
      </Section>
    </Page>
  );
}
