import { Badge } from "../../components/badge";
import { inWords } from "../../components/words";
import { CHECKLIST } from "../programs/wording";

interface Schema {
  title?: string;
  items?: unknown;
  properties?: Record<string, Schema | undefined>;
}

interface Props<Value> {
  of: Value;
  /** Its titles are what the reviewer was asked. A field's name alone can say the opposite. */
  schema?: unknown;
}

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const isChecklist = (value: Record<string, unknown>): boolean =>
  Object.keys(value).length === Object.keys(CHECKLIST).length &&
  Object.keys(CHECKLIST).every((item) => typeof value[item] === "boolean");

const partsOf = (schema: unknown) => (schema as Schema | undefined)?.properties ?? {};

/** Any JSON, as named values where it has names. */
export function Values({ of, schema }: Props<unknown>) {
  if (typeof of === "boolean") return of ? "Yes" : "No";
  if (Array.isArray(of) && of.length > 0) {
    return (
      <ol className="items">
        {of.map((item, index) => (
          <li key={index}>
            <Values of={item} schema={(schema as Schema | undefined)?.items} />
          </li>
        ))}
      </ol>
    );
  }
  if (of === null) return <span className="muted">None</span>;
  if (!isObject(of)) {
    return <span className="text">{typeof of === "string" ? of : JSON.stringify(of)}</span>;
  }
  return isChecklist(of) ? (
    <Checklist of={of} schema={schema} />
  ) : (
    <Named of={of} schema={schema} />
  );
}

function Named({ of, schema }: Props<Record<string, unknown>>) {
  const parts = partsOf(schema);
  // The database keeps a response's fields in an order of its own, so follow the form's.
  const names = new Set([...Object.keys(parts), ...Object.keys(of)]);
  return (
    <dl className="facts values">
      {[...names]
        .filter((name) => Object.hasOwn(of, name))
        .map((name) => (
          <div key={name}>
            <dt>{parts[name]?.title ?? inWords(name)}</dt>
            <dd>
              <Values of={of[name]} schema={parts[name]} />
            </dd>
          </div>
        ))}
    </dl>
  );
}

/** An annotator's ticks. Each says that something is absent, which "Yes" and "No" would muddle. */
const Checklist = ({ of, schema }: Props<Record<string, unknown>>) => (
  <ul className="ticks">
    {Object.entries(CHECKLIST).map(([item, label]) => (
      <li key={item} className={of[item] ? "good" : "bad"}>
        {partsOf(schema)[item]?.title ?? label}
        {!of[item] && (
          <>
            {" "}
            <Badge tone="bad">Not confirmed</Badge>
          </>
        )}
      </li>
    ))}
  </ul>
);
