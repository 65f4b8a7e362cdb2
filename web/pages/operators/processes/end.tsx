import { Ask } from "../../../components/ask";
import { CancelProcessDocument } from "../../../generated/graphql";

export const End = ({
  process: { id, subject },
  variant,
}: {
  variant?: "quiet";
  process: { id: string; subject: { title: string } };
}) => (
  <Ask
    label="End review"
    about={subject.title}
    variant={variant}
    title="End this review?"
    danger
    send={CancelProcessDocument}
    variables={{ id }}
    done="The review was ended."
  >
    The review of <strong>{subject.title}</strong> finishes inconclusive, and its reviewers lose
    their holds. This cannot be undone.
  </Ask>
);
