/** A file is only ever shown as text or as a bitmap. HTML and SVG are text. */
import { useQuery } from "@tanstack/react-query";
import { memo, useState } from "react";
import { download } from "../../api/files";
import { client } from "../../api/transport";
import { Button } from "../../components/button";
import { Markdown } from "../../components/markdown";
import { Loaded } from "../../components/states";
import { toast } from "../../components/toast";
import { fileSize, inWords } from "../../components/words";
import type { ReadingFragment } from "../../generated/graphql";

const BITMAPS = ["image/png", "image/jpeg", "image/gif", "image/webp"];
const UNASKED_BYTES = 1024 ** 2;
const CHARACTERS_AT_ONCE = 200_000;
const LINES_AT_ONCE = 3000;

type Props = { material: ReadingFragment };

/** Materials never change, so each is fetched once. */
const useContent = <Content,>(
  { url }: ReadingFragment,
  read: (response: Response) => Promise<Content>,
  initialData?: Content,
) =>
  useQuery({
    queryKey: [url],
    queryFn: () => client.download(url).then(read),
    initialData,
    staleTime: "static",
    gcTime: 0,
  });

export const useText = (material: ReadingFragment) =>
  useContent(material, (response) => response.text(), material.text ?? undefined);

/** Unfolds a material that is on the page, and goes to it. */
export function showMaterial({ id }: ReadingFragment): void {
  const element = document.getElementById(id);
  if (element instanceof HTMLDetailsElement) element.open = true;
  element?.scrollIntoView();
  (element?.querySelector("summary") ?? element)?.focus({ preventScroll: true });
}

export function Material({ material, openAtFirst }: Props & { openAtFirst: boolean }) {
  const { filename, kind, sizeBytes, url, withdrawn } = material;
  const [open, setOpen] = useState(openAtFirst && sizeBytes <= UNASKED_BYTES);
  const [asSource, setAsSource] = useState(false);
  const textual = material.text !== null || material.truncated;
  const markdown = textual && material.mediaType.startsWith("text/markdown");

  function content() {
    if (textual) return <Text material={material} rendered={markdown && !asSource} />;
    if (BITMAPS.includes(material.mediaType)) return <Bitmap material={material} />;
    return <p className="muted">This kind of file cannot be shown here. Download it to read it.</p>;
  }
  return (
    <details
      id={material.id}
      className="entry material"
      open={open}
      onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
    >
      <summary>
        <strong>{filename}</strong>{" "}
        <span className="muted small">
          {inWords(kind)} · {withdrawn ? "withdrawn" : fileSize(sizeBytes)}
        </span>
      </summary>
      {withdrawn && <p className="muted">This file was withdrawn and can no longer be read.</p>}
      {open && !withdrawn && (
        <div className="stack tight">
          {content()}
          <div className="row end">
            {markdown && (
              <Button variant="quiet" onClick={() => setAsSource(!asSource)}>
                {asSource ? "Show formatted" : "Show source"}
              </Button>
            )}
            <Button
              variant="quiet"
              aria-label={`Download ${filename}`}
              onClick={() => download(url, filename).catch((error: Error) => toast(error.message))}
            >
              Download
            </Button>
          </div>
        </div>
      )}
    </details>
  );
}

function Text({ material, rendered }: Props & { rendered: boolean }) {
  const [pieces, setPieces] = useState(1);
  return (
    <Loaded query={useText(material)}>
      {(text) => {
        const shown = text
          .slice(0, pieces * CHARACTERS_AT_ONCE)
          .split("\n", pieces * LINES_AT_ONCE)
          .join("\n");
        return (
          <>
            <div data-cite={material.resourceUri}>
              {rendered ? <Markdown>{shown}</Markdown> : <Source text={shown} />}
            </div>
            {shown.length < text.length && (
              <Button className="more" onClick={() => setPieces(pieces * 2)}>
                Show more ({Math.floor((100 * shown.length) / text.length)}% shown)
              </Button>
            )}
          </>
        );
      }}
    </Loaded>
  );
}

const Source = memo(({ text }: { text: string }) => {
  const lines = text.split(/(?<=\n)/);
  return (
    <pre className="source">
      {lines.map((line, index) => (
        <span key={index}>{line}</span>
      ))}
    </pre>
  );
});

function Bitmap({ material }: Props) {
  const bytes = useContent(material, (response) => response.blob());
  return <Loaded query={bytes}>{(blob) => <Picture blob={blob} material={material} />}</Loaded>;
}

const Picture = memo(({ blob, material }: Props & { blob: Blob }) => (
  <img
    alt={material.filename}
    ref={(image) => {
      const address = URL.createObjectURL(new Blob([blob], { type: material.mediaType }));
      image?.setAttribute("src", address);
      return () => URL.revokeObjectURL(address);
    }}
  />
));
