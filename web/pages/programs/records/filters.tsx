import { useState } from "react";
import { Select, TextField } from "../../../components/fields";
import { useSettled } from "../../../components/settled";
import { useAddress } from "../address";
import { holds, type Program, WRITERS } from "../frame";
import { SCALE } from "../wording";

const SCORES = SCALE.map(String);

const CHOICES = {
  status: ["IN_REVIEW", "ACCEPTED", "REJECTED", "WITHDRAWN"],
  only: ["overdue", "stalled"],
  agreement: ["AGREED", "DISAGREED", "NOT_REVIEWED"],
  preference: ["PREFERRED_WINS", "TIE", "REJECTED_WINS"],
  second: ["SAMPLED", "REQUIRED", "SKIPPED"],
  preferredFrom: SCORES,
  rejectedUpTo: SCORES,
} as const;

const FURTHER = ["preference", "second", "preferredFrom", "rejectedUpTo", "from", "to"];

/** `area=billing`. A value that reads as JSON, such as `3` or `true`, is taken as that. */
function labelsOf(text: string) {
  const [, name, value] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  if (!name || !value) return undefined;
  try {
    return { [name.trim()]: JSON.parse(value) as unknown };
  } catch {
    return { [name.trim()]: value.trim() };
  }
}

function localMidnight(day: string | undefined, daysLater = 0) {
  if (!day) return undefined;
  const date = new Date(`${day}T00:00`);
  date.setDate(date.getDate() + daysLater);
  return date.toISOString();
}

/** The address as the list's variables. */
export function useFilters(ticket: string) {
  const { get, oneOf, day } = useAddress();
  return {
    status: oneOf("status", CHOICES.status) ?? null,
    author: useSettled(get("author").trim()) || undefined,
    sourceTicketId: useSettled(ticket.trim()) || undefined,
    labels: labelsOf(useSettled(get("label"))),
    overdue: get("only") === "overdue" || undefined,
    stalled: get("only") === "stalled" || undefined,
    agreement: oneOf("agreement", CHOICES.agreement),
    preference: oneOf("preference", CHOICES.preference),
    secondAnnotator: oneOf("second", CHOICES.second),
    minScorePreferred: Number(oneOf("preferredFrom", SCORES)) || undefined,
    maxScoreRejected: Number(oneOf("rejectedUpTo", SCORES)) || undefined,
    createdSince: localMidnight(day("from")),
    createdBefore: localMidnight(day("to"), 1),
  };
}

interface Props {
  program: Program;
  /** A helpdesk's id points at a customer, so it stays out of the address and the browser's history. */
  ticket: string;
  onTicket: (ticket: string) => void;
}

export function Filters({ program, ticket, onTicket }: Props) {
  const address = useAddress();
  const [startsOpen] = useState(FURTHER.some(address.get));
  const bound = (name: string) => ({
    value: address.get(name),
    onChange: (value: string) => address.set({ [name]: value }),
  });
  const choice = (name: keyof typeof CHOICES, label: string) => (
    <Select
      label={label}
      options={[{ value: "", label: "Any" }, ...CHOICES[name]]}
      {...bound(name)}
    />
  );
  const staff = holds(program, ...WRITERS);
  return (
    <search className="stack tight">
      <div className="filters record-filters">
        <TextField
          label="Ticket"
          placeholder={staff ? "Its id or token" : "Its token"}
          autoComplete="off"
          value={ticket}
          onChange={onTicket}
        />
        {staff && choice("status", "Status")}
        {staff && choice("only", "Needs attention")}
        {choice("agreement", "Agreement")}
        <TextField label="Author" placeholder="A handle" {...bound("author")} />
        <TextField label="Label" placeholder="name=value" {...bound("label")} />
      </div>
      {address.get("label") && !labelsOf(address.get("label")) && (
        <p className="hint">A label filters once it has a value, as in area=billing.</p>
      )}
      <details className="more-fields" open={startsOpen}>
        <summary>More filters</summary>
        <div className="filters record-filters">
          {choice("preference", "Preference")}
          {choice("second", "Second annotator")}
          {choice("preferredFrom", "Preferred, at least")}
          {choice("rejectedUpTo", "Rejected, at most")}
          <TextField label="Submitted from" type="date" {...bound("from")} />
          <TextField label="Submitted to" type="date" {...bound("to")} />
        </div>
      </details>
    </search>
  );
}
