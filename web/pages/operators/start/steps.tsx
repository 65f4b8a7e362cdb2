import type { ReactNode } from "react";
import { Opens } from "../../../components/ask";
import { Button } from "../../../components/button";
import { Section } from "../../../components/page";
import { NewCampaign } from "../people/campaigns";
import { NewUser } from "../people/new-user";

interface Props {
  campaign: string;
  reviewers: string[];
  onCampaign: (slug: string) => void;
  /** Absent once the form is shown. */
  onSkip?: () => void;
}

/** What an empty server needs before its first review. Each step is done when the server says so. */
export function Steps({ campaign, reviewers, onCampaign, onSkip }: Props) {
  const at = campaign ? (reviewers.length > 0 ? 3 : 2) : 1;
  const step = (number: number, title: string, text: string, action?: ReactNode) => (
    <li
      className={number < at ? "good" : number === at ? "info" : "neutral"}
      aria-current={number === at && "step"}
    >
      <div className="stack tight">
        <h3>{title}</h3>
        <p className="muted text">{text}</p>
        {action && <div>{action}</div>}
      </div>
    </li>
  );
  return (
    <Section
      title="Three steps to the first review"
      actions={
        onSkip && (
          <Button variant="quiet" onClick={onSkip}>
            Skip to the form
          </Button>
        )
      }
    >
      <ol className="steps plain-list columns">
        {step(
          1,
          "Create a campaign",
          campaign
            ? `The campaign is ${campaign}.`
            : "A campaign is a body of work with its own reviewers.",
          <Opens label="New campaign" variant={at === 1 ? "primary" : undefined}>
            {(close) => (
              <NewCampaign
                onClose={close}
                onCreated={(slug) => {
                  onCampaign(slug);
                  close();
                }}
              />
            )}
          </Opens>,
        )}
        {step(
          2,
          "Add a reviewer",
          at > 2
            ? `Its reviewers include ${reviewers.join(", ")}.`
            : "You get a sign-in link to send them. To try it yourself, open the link in another tab.",
          campaign && (
            <Opens label="New reviewer" variant={at === 2 ? "primary" : undefined}>
              {(close) => <NewUser campaign={campaign} onClose={close} />}
            </Opens>
          ),
        )}
        {step(
          3,
          "Start the review",
          `Say what is to be judged${at === 3 ? ", below" : ""}. A seat opens for the reviewers at once.`,
        )}
      </ol>
    </Section>
  );
}
