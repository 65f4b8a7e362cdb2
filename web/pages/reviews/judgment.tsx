import { Markdown } from "../../components/markdown";
import { Facts } from "../../components/page";
import { inWords } from "../../components/words";
import type { JudgmentFragment, ReductionFragment } from "../../generated/graphql";

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Any JSON, as named values where it has names. */
export function Values({ of }: { of: unknown }) {
  if (typeof of === "boolean") return of ? "Yes" : "No";
  if (Array.isArray(of) && of.length > 0) {
    return (
      <ol className="items">
        {of.map((item, index) => (
          <li key={index}>
            <Values of={item} />
          </li>
        ))}
      </ol>
    );
  }
  if (of === null) return <span className="muted">None</span>;
  if (!isObject(of)) {
    return <span className="text">{typeof of === "string" ? of : JSON.stringify(of)}</span>;
  }
  return (
    <dl className="facts values">
      {Object.entries(of).map(([name, value]) => (
        <div key={name}>
          <dt>{inWords(name)}</dt>
          <dd>
            <Values of={value} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

interface Props {
  judgment: JudgmentFragment;
  /** Those that the viewer may see, so that a citation can name its file. */
  files?: Files;
}

export type Files = { resourceUri: string; filename: string }[] | null | undefined;

export function Judgment({ judgment, files }: Props) {
  const nameOf = (uri: string) => files?.find((file) => file.resourceUri === uri)?.filename ?? uri;
  const { response, rationaleMd, confidence, citations } = judgment;
  return (
    <div className="stack tight">
      {response != null && <Values of={response} />}
      {confidence != null && <Facts of={{ Confidence: `${Math.round(confidence * 100)}%` }} />}
      {rationaleMd && <Markdown>{rationaleMd}</Markdown>}
      {citations.map(({ resourceUri, locator, quote }, index) => (
        <blockquote key={index}>
          {quote && <p className="text">{quote}</p>}
          <p className="small text">{[nameOf(resourceUri), locator].filter(Boolean).join(", ")}</p>
        </blockquote>
      ))}
    </div>
  );
}

/** What a reducer found, in a sentence. */
export function explain({ op, value }: ReductionFragment): string {
  const found = value as Record<string, string | number | null>;
  if (op === "threshold") return `The ${found.aggregate} is ${found.value}.`;
  if (op === "k_of_n") {
    return `Of ${found.count}, ${found.accept_count} for accepting and ${found.reject_count} for rejecting.`;
  }
  return found.source ? `It follows ${found.source}.` : "None of its inputs decided.";
}
