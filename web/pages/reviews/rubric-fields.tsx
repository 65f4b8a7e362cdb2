import { useState } from "react";
import { errorsAt, type Refusal } from "../../api/hooks";
import { JsonBox, SchemaForm } from "../../components/schema-form";

export interface AnswerProps {
  schema: unknown;
  value: unknown;
  onChange: (value: unknown) => void;
  errors: Refusal[];
}

/** A schema can allow what no form can express, so the JSON is always within reach. */
export default function RubricFields(props: AnswerProps) {
  const [asJson, setAsJson] = useState(false);
  return (
    <div className="stack tight">
      {asJson ? (
        <>
          <JsonBox {...props} label="Response" errors={errorsAt(props.errors, "/response")} />
          <details>
            <summary className="small">Its schema</summary>
            <pre>{JSON.stringify(props.schema, null, 2)}</pre>
          </details>
        </>
      ) : (
        <SchemaForm {...props} pointer="/response" />
      )}
      <p className="row end hint">
        <button type="button" className="link" onClick={() => setAsJson(!asJson)}>
          {asJson ? "Back to the form" : "Edit as JSON"}
        </button>
      </p>
    </div>
  );
}
