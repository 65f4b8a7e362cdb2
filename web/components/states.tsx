import type { ReactNode } from "react";
import { isAt, type Refusal } from "../api/hooks";
import type { Tone } from "./badge";
import { Button } from "./button";

export const Loading = () => <output className="loading">Loading…</output>;

export const Empty = ({ title, children }: { title: string; children?: ReactNode }) => (
  <div className="empty">
    <strong>{title}</strong>
    {children && <div className="muted">{children}</div>}
  </div>
);

export const ErrorState = ({ error, retry }: { error: Error; retry: () => unknown }) => (
  <div className="empty" role="alert">
    <strong>This could not be shown</strong>
    <p className="muted">{error.message}</p>
    <Button onClick={retry}>Try again</Button>
  </div>
);

export interface Query<Data> {
  data: Data | undefined;
  error: Error | null;
  refetch: () => unknown;
}

interface LoadedProps<Data> {
  query: Query<Data>;
  children: (data: Data) => ReactNode;
}

/** What has been read stays on the screen when a later read fails. */
export function Loaded<Data>({ query: { data, error, refetch }, children }: LoadedProps<Data>) {
  if (data !== undefined) return children(data);
  return error ? <ErrorState error={error} retry={refetch} /> : <Loading />;
}

export const Notice = ({ tone = "info", children }: { tone?: Tone; children: ReactNode }) => (
  <div className={`notice ${tone}`} role={tone === "bad" || tone === "warn" ? "alert" : undefined}>
    {children}
  </div>
);

/** A mutation's errors, `except` those at the pointers that fields already show. */
export function Refusals({ errors, except = [] }: { errors: Refusal[]; except?: string[] }) {
  if (errors.length === 0) return null;
  const rest = errors.filter((error) => !except.some((pointer) => isAt(error, pointer)));
  return (
    <Notice tone="bad">
      {rest.map(({ message }, index) => (
        <p key={index}>{message}</p>
      ))}
      {rest.length < errors.length && <p>Nothing was saved. Mend the marked fields.</p>}
    </Notice>
  );
}
