import { useEffect, useState } from "react";
import { createPortal } from "react-dom";
import { errorsAt, type Refusal } from "../../api/hooks";
import { Button } from "../../components/button";
import { Confirm } from "../../components/dialog";
import { Group, Select, TextArea, TextField } from "../../components/fields";
import { toast } from "../../components/toast";
import type { BriefFragment, CitationInput } from "../../generated/graphql";
import { isBare, useKeys } from "./keys";

/** What is selected inside an element with `data-cite`. Its `data-locator`, or its lines, say where. */
function selectedCitation(): CitationInput | undefined {
  const selection = getSelection();
  if (!selection || selection.isCollapsed) return undefined;
  const range = selection.getRangeAt(0).cloneRange();
  const start = range.startContainer;
  const source = (start instanceof Element ? start : start.parentElement)?.closest<HTMLElement>(
    "[data-cite]",
  );
  if (!source) return undefined;
  if (!source.contains(range.endContainer)) range.setEnd(source, source.childNodes.length);
  const selected = range.toString();
  const quote = selected.trim();
  if (!quote) return undefined;

  let locator = source.dataset.locator;
  if (source.querySelector(":scope > .source")) {
    range.setStart(source, 0);
    const last = range.toString().trimEnd().split("\n").length;
    const first = last - quote.split("\n").length + 1;
    locator = first === last ? `line ${first}` : `lines ${first}-${last}`;
  }
  return { resourceUri: source.dataset.cite!, locator, quote };
}

interface Props {
  bundle: BriefFragment;
  citations: CitationInput[];
  onChange: (citations: CitationInput[]) => void;
  errors: Refusal[];
}

export function Citations({
  bundle: { materials, minCitations },
  citations,
  onChange,
  errors,
}: Props) {
  const [typing, setTyping] = useState(false);
  const filenames = new Map(materials.map(({ resourceUri, filename }) => [resourceUri, filename]));
  function add(citation: CitationInput) {
    onChange([...citations, citation]);
    toast(`Cited ${filenames.get(citation.resourceUri)}.`);
  }
  return (
    <Group
      label={minCitations > 0 ? `Citations (at least ${minCitations})` : "Citations (optional)"}
      errors={errorsAt(errors, "/citations")}
    >
      {citations.map(({ resourceUri, locator, quote }, index) => (
        <div key={index} className="citation">
          <blockquote className="small">
            <strong>{[filenames.get(resourceUri), locator].filter(Boolean).join(", ")}</strong>
            <p className="text">{quote}</p>
          </blockquote>
          <Button
            variant="quiet"
            aria-label={`Remove citation ${index + 1}`}
            onClick={() => onChange(citations.toSpliced(index, 1))}
          >
            Remove
          </Button>
        </div>
      ))}
      <p className="hint">
        Select text in a material, or{" "}
        <button type="button" className="link" onClick={() => setTyping(true)}>
          type a citation
        </button>
        .
      </p>
      <CiteSelection onCite={add} />
      {typing &&
        createPortal(
          <TypeCitation filenames={filenames} onCite={add} onClose={() => setTyping(false)} />,
          document.body,
        )}
    </Group>
  );
}

type OnCite = { onCite: (citation: CitationInput) => void };

function CiteSelection({ onCite }: OnCite) {
  const [selected, setSelected] = useState<CitationInput>();
  useEffect(() => {
    const listener = () => setSelected(selectedCitation());
    document.addEventListener("selectionchange", listener);
    return () => document.removeEventListener("selectionchange", listener);
  }, []);
  function cite() {
    if (selected) onCite(selected);
    getSelection()?.removeAllRanges();
  }
  useKeys((event) => selected && event.key === "c" && isBare(event) && cite());
  return (
    selected &&
    createPortal(
      // Pressing a button would otherwise clear the selection first.
      <Button
        variant="primary"
        className="cite"
        aria-keyshortcuts="c"
        onPointerDown={(event) => event.preventDefault()}
        onClick={cite}
      >
        Cite selection <kbd aria-hidden>C</kbd>
      </Button>,
      document.getElementById("main")!,
    )
  );
}

function TypeCitation({
  filenames,
  onCite,
  onClose,
}: OnCite & { filenames: Map<string, string>; onClose: () => void }) {
  const options = [...filenames].map(([value, label]) => ({ value, label }));
  const [resourceUri, setResourceUri] = useState(options[0]!.value);
  const [locator, setLocator] = useState("");
  const [quote, setQuote] = useState("");
  function confirm() {
    onCite({ resourceUri, locator: locator || null, quote: quote || null });
    onClose();
  }
  return (
    <Confirm
      title="Cite a material"
      action="Cite"
      mutation={{ busy: false, errors: [] }}
      onClose={onClose}
      onConfirm={confirm}
    >
      <Select label="Material" options={options} value={resourceUri} onChange={setResourceUri} />
      <TextField
        label="Where"
        hint="Such as page 3. Give this, a quote, or both."
        required={!quote}
        value={locator}
        onChange={setLocator}
      />
      <TextArea label="Quote" value={quote} onChange={setQuote} />
    </Confirm>
  );
}
