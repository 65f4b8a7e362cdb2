import { Markdown } from "../../components/markdown";
import { Facts } from "../../components/page";
import { counted } from "../../components/words";
import type { JudgmentFragment, ReadingFragment, ReductionFragment } from "../../generated/graphql";
import { showMaterial } from "./material";
import { Values } from "./values";

interface Props {
  judgment: JudgmentFragment;
  /** The `response_schema` that it answers. */
  schema?: unknown;
  /** Those on the page, so that a citation can lead to its file. */
  files?: ReadingFragment[];
}

export function Judgment({ judgment, schema, files }: Props) {
  const { response, rationaleMd, confidence, citations } = judgment;
  return (
    <div className="stack tight">
      {response != null && <Values of={response} schema={schema} />}
      {confidence != null && <Facts of={{ Confidence: `${Math.round(confidence * 100)}%` }} />}
      {rationaleMd && <Markdown>{rationaleMd}</Markdown>}
      {citations.map(({ resourceUri, locator, quote }, index) => (
        <blockquote key={index}>
          {quote && <p className="text">{quote}</p>}
          <p className="small text">
            <Cited uri={resourceUri} files={files} />
            {locator && `, ${locator}`}
          </p>
        </blockquote>
      ))}
    </div>
  );
}

export function Cited({ uri, files }: Pick<Props, "files"> & { uri: string }) {
  const file = files?.find(({ resourceUri }) => resourceUri === uri);
  if (!file) return uri;
  return (
    <button type="button" className="link" onClick={() => showMaterial(file)}>
      {file.filename}
    </button>
  );
}

/** What a reducer found, in a sentence. */
export function explain({ op, value }: ReductionFragment): string {
  const found = value as Record<string, string | number | null>;
  if (op === "threshold") return `The ${found.aggregate} is ${found.value}.`;
  if (op === "k_of_n") {
    return `Of ${counted(Number(found.count), "vote")}, ${found.accept_count} for accepting and ${found.reject_count} for rejecting.`;
  }
  return found.source ? `It follows ${found.source}.` : "None of its inputs decided.";
}
