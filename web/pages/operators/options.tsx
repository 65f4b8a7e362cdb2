import { type ReactNode, useId } from "react";

interface Props {
  label: string;
  options: { value: string; title: string; note: ReactNode }[];
  value: string;
  onChange: (value: string) => void;
}

/** Radio buttons as cards, each with a note. */
export function Options({ label, options, value, onChange }: Props) {
  const name = useId();
  return (
    <div className="options" role="radiogroup" aria-label={label}>
      {options.map((option) => (
        <label key={option.value}>
          <input
            type="radio"
            name={name}
            checked={option.value === value}
            onChange={() => onChange(option.value)}
          />
          <strong>{option.title}</strong>
          <span className="hint">{option.note}</span>
        </label>
      ))}
    </div>
  );
}
