/** Ways to name a campaign, an organization or a user without knowing an id. */
import { type ReactNode, useRef, useState } from "react";
import { useQuery } from "../../api/hooks";
import { Button } from "../../components/button";
import { Select, TextField } from "../../components/fields";
import { useSettled } from "../../components/settled";
import * as api from "../../generated/graphql";

export const useChoices = () => useQuery(api.OperatorChoicesDocument, {});

interface Props<Value> {
  label: string;
  hint?: ReactNode;
  errors?: string[];
  value: Value;
  onChange: (value: Value) => void;
}

interface SelectProps extends Props<string> {
  /** What the empty value is called. */
  none: string;
}

/** A value from the address or from storage stays visible, even if it is no longer offered. */
export function OptionalSelect({
  none,
  options,
  ...field
}: SelectProps & { options: { value: string; label: string }[] }) {
  const all = [{ value: "", label: none }, ...options];
  const { value } = field;
  if (!all.some((option) => option.value === value)) all.push({ value, label: value });
  return <Select {...field} options={all} />;
}

export const bySlug = (rows: { slug: string }[] = []) =>
  rows.map(({ slug }) => ({ value: slug, label: slug }));

export const CampaignSelect = (props: SelectProps) => (
  <OptionalSelect {...props} options={bySlug(useChoices().data?.campaigns.nodes)} />
);

export function OrganizationSelect(props: SelectProps) {
  const all = useChoices().data?.organizations.nodes ?? [];
  return (
    <OptionalSelect {...props} options={all.map(({ id, slug }) => ({ value: id, label: slug }))} />
  );
}

interface FinderProps extends Pick<Props<never>, "label" | "hint" | "errors"> {
  /** The ids of those who are not to be offered. */
  except: string[];
  onPick: (user: { id: string; handle: string }) => unknown;
}

export function UserFinder({ except, onPick, ...field }: FinderProps) {
  const [text, setText] = useState("");
  const box = useRef<HTMLInputElement>(null);
  function pick(user: { id: string; handle: string }) {
    // The button is about to go, and the next thing is usually another search.
    box.current?.focus();
    box.current?.select();
    onPick(user);
  }
  const search = useSettled(text.trim());
  const { data, error } = useQuery(api.UserMatchesDocument, { search }, { enabled: !!search });
  const matches = data?.users.nodes.filter(
    ({ id, firstParty }) => !firstParty && !except.includes(id),
  );
  return (
    <div className="stack tight finder">
      <TextField
        ref={box}
        {...field}
        type="search"
        placeholder="Part of a handle or an email"
        autoComplete="off"
        value={text}
        onChange={setText}
        // It can stand in a form, which Enter here must not send.
        onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
      />
      <div className="row chips" aria-live="polite">
        {matches?.map((user) => (
          <Button key={user.id} onClick={() => pick(user)}>
            Add {user.handle}
          </Button>
        ))}
        {matches?.length === 0 && <span className="hint">Nobody else matches.</span>}
        {error && <span className="field-error">{error.message}</span>}
      </div>
    </div>
  );
}

/** Its value is a list of ids. */
export function UserList({
  value,
  onChange,
  most = Infinity,
  ...field
}: Props<string[]> & { most?: number }) {
  return (
    <div className="stack tight">
      <UserFinder
        {...field}
        except={value}
        onPick={({ id }) => onChange([...value, id].slice(-most))}
      />
      <div className="row chips">
        {value.map((id) => (
          <Chosen
            key={id}
            id={id}
            onRemove={() => onChange(value.filter((other) => other !== id))}
          />
        ))}
      </div>
    </div>
  );
}

function Chosen({ id, onRemove }: { id: string; onRemove: () => void }) {
  const handle = useQuery(api.UserHandleDocument, { id }).data?.user?.handle ?? id;
  return (
    <Button className="chosen" aria-label={`Remove ${handle}`} onClick={onRemove}>
      {handle} <span aria-hidden>×</span>
    </Button>
  );
}
