import { useState } from "react";
import { useQuery } from "../../../api/hooks";
import { Page } from "../../../components/page";
import { Loaded } from "../../../components/states";
import * as api from "../../../generated/graphql";
import { useChoices } from "../choices";
import "../operators.css";
import { useKept } from "../state";
import { StartForm } from "./form";
import { blankPlan } from "./plan";
import { Steps } from "./steps";

export default function Start() {
  const [choices, processes] = [useChoices(), useQuery(api.AnyProcessDocument, {})];
  return (
    <Page title="Start a review">
      <Loaded query={processes}>
        {({ reviewProcesses }) => (
          <Loaded query={choices}>
            {(loaded) => <Planner choices={loaded} first={reviewProcesses.nodes.length === 0} />}
          </Loaded>
        )}
      </Loaded>
    </Page>
  );
}

function Planner({ choices, first }: { choices: api.OperatorChoicesQuery; first: boolean }) {
  const [ready, setReady] = useState(false);
  // A program is a campaign too, but takes only its own records.
  const programs = new Set(choices.rlhfPrograms.nodes.map(({ slug }) => slug));
  const campaigns = choices.campaigns.nodes.filter(
    ({ slug, retired }) => !retired && !programs.has(slug),
  );
  // Among several it is never guessed, since it decides who sees the subject.
  const obvious = campaigns.length > 1 && !first ? null : (campaigns[0]?.slug ?? "");
  const [plan, edit, forget] = useKept(sessionStorage, "start", () => blankPlan(obvious));
  const campaign = plan.campaign ?? "";
  const { data } = useQuery(api.StartCampaignDocument, { campaign }, { enabled: !!campaign });
  const reviewers = data?.users.nodes.map(({ handle }) => handle) ?? [];
  // Once it is shown it stays, whichever campaign is chosen in it.
  if (!ready && (!first || reviewers.length > 0)) setReady(true);
  return (
    <>
      {first && (
        <Steps
          {...{ campaign, reviewers }}
          onCampaign={(slug) => edit({ campaign: slug, problem: "" })}
          onSkip={ready ? undefined : () => setReady(true)}
        />
      )}
      {ready && (
        <StartForm
          {...{ plan, edit, forget, campaigns }}
          problems={data?.problems.nodes ?? []}
          protocols={choices.reviewProtocols.nodes.filter(
            ({ yanked, subjectKind }) => !yanked && subjectKind !== "RLHF_RECORD",
          )}
        />
      )}
    </>
  );
}
