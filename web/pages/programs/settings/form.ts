/** Between what the form holds and the input of `updateRlhfProgram`. */
import type { Refusal } from "../../../api/hooks";
import { linesOf } from "../../../components/words";
import type { ProgramSettingsFragment } from "../../../generated/graphql";

// In binary, 0.29 * 100 falls short of 29.
const tidy = (value: number) => Number(value.toPrecision(12));

export const formOf = (program: ProgramSettingsFragment) => ({
  secondAnnotatorRate: String(tidy(program.secondAnnotatorRate * 100)),
  firstPassTarget: String(tidy(program.firstPassTarget * 100)),
  kappaTarget: String(program.kappaTarget),
  protocol: program.protocol.id,
  deliveryDays: String(program.deliveryDays),
  reworkDays: String(program.reworkDays),
  timeZone: program.timeZone,
  workingDays: program.workingDays,
  holidays: program.holidays.join("\n"),
  removeTerms: program.removeTerms?.join("\n") ?? "",
  removePatterns: program.removePatterns?.join("\n") ?? "",
  keepTerms: program.keepTerms.join("\n"),
  keepDomains: program.keepDomains.join("\n"),
  labelsSchema: program.labelsSchema ? JSON.stringify(program.labelsSchema, null, 2) : "",
});

export type SettingsForm = ReturnType<typeof formOf>;

/** What is not JSON goes as text, for the server to refuse beside its field. */
function schemaOf(text: string): unknown {
  try {
    return JSON.parse(text.trim() || "null");
  } catch {
    return text;
  }
}

const inputOf = (form: SettingsForm) => ({
  ...form,
  secondAnnotatorRate: tidy(Number(form.secondAnnotatorRate) / 100),
  firstPassTarget: tidy(Number(form.firstPassTarget) / 100),
  kappaTarget: Number(form.kappaTarget),
  deliveryDays: Number(form.deliveryDays),
  reworkDays: Number(form.reworkDays),
  holidays: linesOf(form.holidays),
  removeTerms: linesOf(form.removeTerms),
  // A space at a pattern's end is part of it.
  removePatterns: form.removePatterns.split("\n").filter((line) => line.trim()),
  keepTerms: linesOf(form.keepTerms),
  keepDomains: linesOf(form.keepDomains),
  labelsSchema: schemaOf(form.labelsSchema),
});

type Changes = Partial<ReturnType<typeof inputOf>>;

/** Only what was edited is sent, so that saving never undoes someone else's change to the rest. */
export function changesOf(form: SettingsForm, saved: SettingsForm): Changes {
  const edited = (name: keyof SettingsForm) => String(form[name]) !== String(saved[name]);
  return Object.fromEntries(
    Object.entries(inputOf(form)).filter(([name]) => edited(name as keyof SettingsForm)),
  );
}

/** A refusal stands beside its field, so it drops the field's name and quotes a list's faulty line. */
export function besideField(error: Refusal, sent: Changes): Refusal {
  const [, name, index] = error.path?.split("/") ?? [];
  if (!name) return error;
  const list = sent[name as keyof Changes];
  const line: unknown = Array.isArray(list) ? list[Number(index)] : undefined;
  const fault = error.message.replace(new RegExp(`^${name}\\S*: `), "");
  return {
    ...error,
    message:
      typeof line === "string"
        ? `“${line}”: ${fault}`
        : fault.replace(/^./, (initial) => initial.toUpperCase()),
  };
}
