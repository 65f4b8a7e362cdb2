import { useMemo, useRef, useState } from "react";
import { Link, useLocation, useParams } from "wouter";
import { parseJson } from "../../../../src/engine/json-source";
import { errorsAt, useMutation, useQuery } from "../../../api/hooks";
import { Opens } from "../../../components/ask";
import { Badge } from "../../../components/badge";
import { Button } from "../../../components/button";
import { Confirm } from "../../../components/dialog";
import { TextField } from "../../../components/fields";
import { Page, Section } from "../../../components/page";
import { useSettled } from "../../../components/settled";
import { Empty, Notice } from "../../../components/states";
import { toast } from "../../../components/toast";
import { counted } from "../../../components/words";
import * as api from "../../../generated/graphql";
import "../operators.css";
import { type Edit, useKept } from "../state";
import { asText, type Draft, draftName } from "./drafts";
import { Simulation } from "./simulation";
import { Source, type SourceHandle } from "./source";

type Fault = ReturnType<typeof parseJson>["problems"][number] & { rule?: number | null };

/** Reads the text here, and asks the server about the rules once typing pauses. */
function useCheck(text: string) {
  const settled = useSettled(text);
  const source = useMemo(() => parseJson(settled), [settled]);
  // GraphQL takes null for "not given", and the rules say what is wrong with any other non-object.
  const document = source.value === null ? "null" : source.value;
  const readable = document !== undefined;
  const { data, error, isPlaceholderData } = useQuery(
    api.DocumentCheckDocument,
    { document },
    { enabled: readable, keepPrevious: true },
  );
  const check = readable ? data?.checkProtocol : undefined;
  const faults: Fault[] = useMemo(
    () =>
      [
        ...source.problems,
        ...(check?.userErrors ?? []).map((fault) =>
          source.locate({ ...fault, path: fault.path ?? "" }),
        ),
      ].toSorted((a, b) => a.line - b.line),
    [source, check],
  );

  const diagram = isPlaceholderData || faults.length > 0 ? undefined : check?.diagram;
  const [lastValid, setLastValid] = useState<{ document: unknown; diagram: api.GraphFragment }>();
  if (diagram && lastValid?.document !== document) setLastValid({ document, diagram });
  return { document, faults, error, lastValid, valid: settled === text && !!diagram };
}

export default function Editor() {
  const { id } = useParams<{ id: string }>();
  const [draft, edit, forget] = useKept<Draft>(localStorage, draftName(id), () => ({
    text: "",
    slug: "",
    title: "",
    origin: "",
  }));
  return draft.origin ? (
    <Workbench {...{ draft, edit, forget }} />
  ) : (
    <Page title="Not found">
      <Empty title="This browser has no such draft">
        It may have been published or discarded. <Link href="/protocols">See the protocols</Link>
      </Empty>
    </Page>
  );
}

interface Props {
  draft: Draft;
  edit: Edit<Draft>;
  forget: () => void;
}

function Workbench({ draft, edit, forget }: Props) {
  const { document, faults, error, lastValid, valid } = useCheck(draft.text);
  const source = useRef<SourceHandle>(null);
  return (
    <Page
      title={draft.title || draft.slug || "New protocol"}
      summary={
        <>
          <Badge>Draft</Badge> {draft.origin}. Kept in this browser as you type.
        </>
      }
      actions={
        <>
          <Opens label="Discard">{(close) => <Discard forget={forget} onClose={close} />}</Opens>
          {faults[0] ? (
            <Button
              variant="primary"
              onClick={() => {
                toast("Mend the faults first.");
                source.current?.goTo(faults[0]!);
              }}
            >
              Publish
            </Button>
          ) : (
            <Opens label="Publish" variant="primary">
              {(close) => <Publish {...{ draft, edit, forget }} onClose={close} />}
            </Opens>
          )}
        </>
      }
    >
      <div className="split">
        <Section
          title="Document"
          actions={
            <>
              <output>
                {faults.length > 0 ? (
                  <Badge tone="bad">{counted(faults.length, "fault")}</Badge>
                ) : (
                  valid && <Badge tone="good">No faults</Badge>
                )}
              </output>
              <Button disabled={!valid} onClick={() => edit({ text: asText(document) })}>
                Tidy
              </Button>
            </>
          }
        >
          <Source
            ref={source}
            label="Document"
            text={draft.text}
            onChange={(text) => edit({ text })}
            faultyLines={faults.map(({ line }) => line)}
          />
          {error && <Notice tone="bad">It could not be checked. {error.message}</Notice>}
          {faults.length > 0 && (
            <ul className="faults plain-list" aria-label="Faults">
              {faults.map((fault, index) => (
                <li key={index}>
                  <button type="button" onClick={() => source.current?.goTo(fault)}>
                    <strong>
                      Line {fault.line}
                      {fault.rule && `, rule ${fault.rule}`}:
                    </strong>{" "}
                    {fault.message}
                  </button>
                </li>
              ))}
            </ul>
          )}
        </Section>
        {lastValid ? (
          <Simulation
            {...lastValid}
            note={faults.length > 0 ? "As it last was without faults." : undefined}
          />
        ) : (
          <Section title="Graph">
            <p className="muted">It is drawn once the document has no faults.</p>
          </Section>
        )}
      </div>
    </Page>
  );
}

function Discard({ forget, onClose }: Pick<Props, "forget"> & { onClose: () => void }) {
  const [, navigate] = useLocation();
  function discard() {
    forget();
    navigate("/protocols", { replace: true });
  }
  return (
    <Confirm
      title="Discard this draft?"
      action="Discard"
      danger
      mutation={{ busy: false, errors: [] }}
      onConfirm={discard}
      onClose={onClose}
    >
      <p>This cannot be undone. Nothing that is published changes.</p>
    </Confirm>
  );
}

function Publish({
  draft: { text, slug, title },
  edit,
  forget,
  onClose,
}: Props & { onClose: () => void }) {
  const [, navigate] = useLocation();
  const publish = useMutation(api.PublishDocument);
  const taken = useQuery(api.ProtocolNamedDocument, { slug: useSettled(slug) }).data
    ?.reviewProtocol;
  // The text as it is now, which the last check may not have seen.
  const { value: document, problems } = useMemo(() => parseJson(text), [text]);
  async function send() {
    if (problems.length > 0) return;
    const published = await publish.run({ input: { slug, title: title || null, document } });
    if (!published?.protocol) return;
    forget();
    toast(`Published ${slug}.`);
    navigate(`/protocols/${published.protocol.id}`, { replace: true });
  }
  return (
    <Confirm
      title="Publish this protocol"
      action="Publish"
      mutation={{ ...publish, errors: [...problems, ...publish.errors] }}
      except={["/slug", "/title"]}
      onConfirm={send}
      onClose={onClose}
    >
      <TextField
        label="Slug"
        hint="Scripts start reviews by it. Letters, digits, dots and dashes."
        required
        errors={errorsAt(publish.errors, "/slug")}
        value={slug}
        onChange={(next) => edit({ slug: next })}
      />
      <TextField
        label="Title (optional)"
        hint="Reviewers see it beside each seat."
        errors={errorsAt(publish.errors, "/title")}
        value={title}
        onChange={(next) => edit({ title: next })}
      />
      <output>
        {taken && !publish.busy && (
          <Notice>
            This becomes the current version of {taken.slug}. Running reviews keep theirs, and a
            document that was published before keeps its title.
          </Notice>
        )}
      </output>
    </Confirm>
  );
}
