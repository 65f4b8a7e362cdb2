import { type ReactNode, useEffect, useId, useRef } from "react";

interface Props {
  title: string;
  /** A line under the title. */
  summary?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

/** The root of every page. It names the tab, and takes the focus so that a screen reader announces it. */
export function Page({ title, summary, actions, children }: Props) {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    scrollTo(0, 0);
    heading.current?.focus({ preventScroll: true });
  }, []);
  return (
    <div className="page">
      <title>{`${title} · Empanel`}</title>
      <div className="heading">
        <div>
          <h1 ref={heading} tabIndex={-1}>
            {title}
          </h1>
          {summary && <div className="row muted">{summary}</div>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </div>
      {children}
    </div>
  );
}

/** A titled card. */
export function Section({ title, summary, actions, children }: Props) {
  const id = useId();
  return (
    <section className="card stack" aria-labelledby={id}>
      <div className="heading">
        <div>
          <h2 id={id}>{title}</h2>
          {summary && <div className="row muted">{summary}</div>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </div>
      {children}
    </section>
  );
}

/** `<Facts of={{ Campaign: slug, Started: <Time at={createdAt} /> }} />` leaves out what is null. */
export const Facts = ({ of }: { of: Record<string, ReactNode> }) => (
  <dl className="facts">
    {Object.entries(of)
      .filter(([, value]) => value != null && value !== false)
      .map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
  </dl>
);
