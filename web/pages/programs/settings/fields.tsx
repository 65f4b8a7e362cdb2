/** The settings that a new program is also asked for. */
import { Select, TextField } from "../../../components/fields";

interface Props {
  value: string;
  onChange: (value: string) => void;
  errors?: string[];
}

export const SecondAnnotatorRate = (props: Props) => (
  <TextField
    label="Least share with a second annotator (%)"
    type="number"
    min={20}
    max={100}
    step="any"
    required
    {...props}
  />
);

export function TimeZone(props: Props) {
  // The server may know a zone by a name that this browser does not list.
  const zones = new Set(["UTC", ...Intl.supportedValuesOf("timeZone"), props.value]);
  return (
    <Select
      label="Time zone"
      hint="Working days are counted in it."
      options={[...zones].map((zone) => ({ value: zone, label: zone }))}
      {...props}
    />
  );
}
