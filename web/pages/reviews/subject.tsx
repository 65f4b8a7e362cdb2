import type { ReactNode } from "react";
import { Markdown } from "../../components/markdown";
import { Facts, Section } from "../../components/page";
import type { BriefFragment } from "../../generated/graphql";

interface Props extends Pick<BriefFragment, "subject"> {
  /** They follow the subject's own. */
  facts?: Record<string, ReactNode>;
  children?: ReactNode;
}

/** What is reviewed. Whatever is blinded arrives as null. */
export function Subject({ subject, facts, children }: Props) {
  const statement = subject.problemRevision?.statementMd;
  return (
    <Section title="Subject">
      <Facts
        of={{
          Submitter: subject.submitter?.handle ?? "Hidden",
          Organization: subject.organization?.slug,
          Campaign: subject.campaign?.slug,
          Problem: subject.problem?.title,
          ...facts,
        }}
      />
      {subject.summary && <Markdown>{subject.summary}</Markdown>}
      {Object.entries({ Notes: subject.notes, "Problem statement": statement }).map(
        ([title, text]) =>
          text && (
            <div key={title} className="entry stack tight">
              <h3>{title}</h3>
              <Markdown>{text}</Markdown>
            </div>
          ),
      )}
      {children}
    </Section>
  );
}
