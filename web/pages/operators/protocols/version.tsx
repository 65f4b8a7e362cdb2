import { Link, useParams } from "wouter";
import { save } from "../../../api/files";
import { usePages, useQuery } from "../../../api/hooks";
import { Ask } from "../../../components/ask";
import { Badge } from "../../../components/badge";
import { Button } from "../../../components/button";
import { Page, Section } from "../../../components/page";
import { Empty, Loaded, Notice } from "../../../components/states";
import { PagedTable } from "../../../components/table";
import { Time } from "../../../components/time";
import * as api from "../../../generated/graphql";
import "../operators.css";
import { asText, useNewDraft } from "./drafts";
import { Simulation } from "./simulation";
import { Source } from "./source";

type Protocol = api.WholeProtocolFragment;

const shortHash = ({ contentHash }: api.ProtocolLineFragment) =>
  contentHash.replace("sha256:", "").slice(0, 10);

const Marks = ({ protocol }: { protocol: api.ProtocolLineFragment }) => (
  <>
    {protocol.current && <Badge tone="info">Current</Badge>}
    {protocol.yanked && <Badge tone="warn">Yanked</Badge>}
  </>
);

export default function VersionPage() {
  const { id } = useParams<{ id: string }>();
  return (
    <Loaded query={useQuery(api.ProtocolPageDocument, { id })}>
      {({ reviewProtocol }) =>
        reviewProtocol ? (
          <Version protocol={reviewProtocol} />
        ) : (
          <Page title="Not found">
            <Empty title="There is no such protocol" />
          </Page>
        )
      }
    </Loaded>
  );
}

function Version({ protocol }: { protocol: Protocol }) {
  const { id, slug, title, document, diagram, yanked, subjectKind } = protocol;
  const text = asText(document);
  const openDraft = useNewDraft();
  return (
    <Page
      title={title}
      summary={
        <>
          <code className="text">{slug}</code> <Marks protocol={protocol} />
        </>
      }
      actions={
        <>
          <Yank protocol={protocol} />
          {!protocol.current && !yanked && <MakeCurrent protocol={protocol} />}
          <Button
            onClick={() =>
              openDraft({ text, slug, title, origin: `Version ${shortHash(protocol)} of ${slug}` })
            }
          >
            Edit as a draft
          </Button>
          {!yanked && subjectKind !== "RLHF_RECORD" && (
            <Link
              className="button primary"
              href={`/start?protocol=${protocol.current ? slug : id}`}
            >
              Use it
            </Link>
          )}
        </>
      }
    >
      {yanked && (
        <Notice tone="warn">No new review can start on this version. Running ones go on.</Notice>
      )}
      <div className="split">
        <div className="stack">
          <Section
            title="Document"
            actions={<Button onClick={() => save(text, `${slug}.json`)}>Download</Button>}
          >
            <Source label="Document" text={text} />
          </Section>
          <Versions of={protocol} />
        </div>
        <Simulation document={document} diagram={diagram} />
      </div>
    </Page>
  );
}

const Yank = ({ protocol: { id, yanked } }: { protocol: Protocol }) =>
  yanked ? (
    <Ask
      label="Restore"
      title="Restore this version?"
      send={api.RestoreDocument}
      variables={{ id }}
      done="It was restored."
    >
      New reviews can start on it again.
    </Ask>
  ) : (
    <Ask
      label="Yank"
      title="Yank this version?"
      danger
      send={api.YankDocument}
      variables={{ id }}
      done="It was yanked."
    >
      No new review can start on it, even for a program or a contract that pins it. Running reviews
      go on, and you can restore it.
    </Ask>
  );

const MakeCurrent = ({ protocol: { slug, title, document } }: { protocol: Protocol }) => (
  <Ask
    label="Make current"
    title="Make this the current version?"
    send={api.PublishDocument}
    variables={{ input: { slug, title, document } }}
    done="It is now the current version."
  >
    New reviews under <code>{slug}</code> will use it. Running ones keep their version.
  </Ask>
);

function Versions({ of: { id, slug } }: { of: Protocol }) {
  const pages = usePages(
    api.ProtocolListDocument,
    { slug },
    ({ reviewProtocols }) => reviewProtocols,
  );
  const name = (version: api.ProtocolLineFragment) => (
    <div className="row">
      <Link
        className="mono"
        href={`/protocols/${version.id}`}
        aria-current={version.id === id && "page"}
      >
        {shortHash(version)}
      </Link>
      <Marks protocol={version} />
      {version.id === id && <span className="hint">shown here</span>}
    </div>
  );
  return (
    <Section title="Versions">
      <PagedTable
        label="Versions"
        pages={pages}
        keyOf={(version) => version.id}
        columns={[
          { name: "Content hash", cell: name },
          { name: "Published", cell: ({ createdAt }) => <Time at={createdAt} /> },
          {
            name: "Actions",
            kind: "actions",
            cell: (version) => (
              <Link href={`/processes?protocol=${version.id}`}>Its processes</Link>
            ),
          },
        ]}
      />
    </Section>
  );
}
