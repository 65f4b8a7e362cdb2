import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { download } from "../../api/files";
import { Button } from "../../components/button";
import { Confirm } from "../../components/dialog";
import { Select } from "../../components/fields";
import { toast } from "../../components/toast";
import type { Program } from "./frame";

const CLEAR_WINS = "It leaves out ties, losses and pairs that the second annotator disagreed on.";

const FORMATS = {
  record: {
    label: "Records (JSON Lines)",
    extension: "jsonl",
    hint: "Each record in full, as its schema describes it.",
  },
  trl: {
    label: "TRL",
    extension: "jsonl",
    hint: `Prompt, chosen and rejected as strings. ${CLEAR_WINS}`,
  },
  "trl-chat": {
    label: "TRL chat",
    extension: "jsonl",
    hint: `Prompt, chosen and rejected as messages. ${CLEAR_WINS}`,
  },
  "openai-dpo": {
    label: "OpenAI DPO",
    extension: "jsonl",
    hint: `For preference fine-tuning. ${CLEAR_WINS}`,
  },
  csv: { label: "CSV", extension: "csv", hint: "Each record as a row, for a spreadsheet." },
  parquet: {
    label: "Parquet",
    extension: "parquet",
    hint: "Each record as a row, for data tools.",
  },
};

type Format = keyof typeof FORMATS;

export function Export({ program: { slug } }: { program: Program }) {
  const [asking, setAsking] = useState(false);
  const [format, setFormat] = useState<Format>("record");
  const filename = `${slug}-${format}.${FORMATS[format].extension}`;
  const { mutate, isPending, error } = useMutation({
    mutationFn: () => download(`/api/programs/${slug}/export?format=${format}`, filename),
    onSuccess() {
      setAsking(false);
      toast(`Exported ${filename}.`);
    },
  });
  return (
    <>
      <Button onClick={() => setAsking(true)}>Export</Button>
      {asking && (
        <Confirm
          title="Export records"
          action="Download"
          mutation={{ busy: isPending, errors: error ? [error] : [] }}
          onClose={() => setAsking(false)}
          onConfirm={() => mutate()}
        >
          <p>An export is of the whole accepted set, whatever the period or filters.</p>
          <Select
            label="Format"
            hint={FORMATS[format].hint}
            options={Object.entries(FORMATS).map(([value, { label }]) => ({
              value: value as Format,
              label,
            }))}
            value={format}
            onChange={setFormat}
          />
        </Confirm>
      )}
    </>
  );
}
