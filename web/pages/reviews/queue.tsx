import { Link } from "wouter";
import { useLive, useMutation, usePages, useQuery } from "../../api/hooks";
import { Button } from "../../components/button";
import { Select } from "../../components/fields";
import { Page, Section } from "../../components/page";
import { Empty, Loaded, Refusals } from "../../components/states";
import { More } from "../../components/table";
import * as api from "../../generated/graphql";
import { useViewer } from "../../shell/viewer";
import { Earlier, Held } from "./claims";
import { useFilters } from "./filters";
import { NotificationsButton, notify } from "./notifications";
import "./reviews.css";
import { Seats } from "./seats";

export default function QueuePage() {
  const { filters, open } = useFilters();
  const seats = usePages(api.QueueDocument, filters, ({ openSeats }) => openSeats, {
    keepPrevious: true,
  });
  const claim = useMutation(api.ClaimDocument);
  const claimNext = useMutation(api.ClaimNextDocument);

  const after = seats.data?.eventCursor;
  useLive(
    api.SeatChangedDocument,
    { campaign: filters.campaign, after },
    ({ kind, claimable, seat }) => {
      if (!seat || !claimable || kind === "TAKEN") return;
      if (!filters.problem || seat.problem === filters.problem)
        notify("A seat is open", seat.subjectTitle);
    },
  );

  async function take(seat?: api.OpenSeatFragment) {
    (seat ? claimNext : claim).reset();
    const claimed = await (seat
      ? claim.run({ processId: seat.processId, nodeId: seat.nodeId })
      : claimNext.run(filters));
    if (claimed) open(claimed.assignment?.id);
  }
  const busy = claim.busy || claimNext.busy;

  return (
    <Page
      title="Reviews"
      summary={`Seats that ${useViewer().handle} may claim, most urgent first`}
      actions={
        <>
          <NotificationsButton />
          <Button variant="primary" busy={busy} onClick={take}>
            Claim next
          </Button>
        </>
      }
    >
      <Refusals errors={[...claim.errors, ...claimNext.errors]} />
      <Held />
      <Section title="Open seats" actions={<Filters seats={seats.data?.nodes ?? []} />}>
        <Loaded query={seats}>
          {({ nodes, openSeats }) =>
            nodes.length > 0 ? (
              <Seats seats={nodes} busy={busy} onClaim={take} />
            ) : (
              <NoSeats reason={openSeats.emptyReason} />
            )
          }
        </Loaded>
        <More pages={seats} />
      </Section>
      <Earlier />
    </Page>
  );
}

function Filters({ seats }: { seats: api.OpenSeatFragment[] }) {
  const { filters, setFilters } = useFilters();
  const { data } = useQuery(
    api.QueueFiltersDocument,
    { campaign: filters.campaign },
    { keepPrevious: true },
  );

  function filter(name: keyof typeof filters, label: string, listed: { slug: string }[] = []) {
    // A seat can be open to someone who is not among its campaign's reviewers.
    const slugs = [
      ...listed.map(({ slug }) => slug),
      ...seats.map((seat) => seat[name]),
      filters[name],
    ];
    const options = [...new Set(slugs)]
      .filter((slug) => slug != null)
      .toSorted()
      .map((slug) => ({ value: slug, label: slug }));
    return (
      options.length > 0 && (
        <Select
          label={label}
          options={[{ value: "", label: "All" }, ...options]}
          value={filters[name] ?? ""}
          onChange={(slug) => setFilters({ campaign: filters.campaign, [name]: slug })}
        />
      )
    );
  }
  return (
    <div className="queue-filters">
      {filter("campaign", "Campaign", data?.campaigns.nodes)}
      {filter("problem", "Problem", data?.problems.nodes)}
    </div>
  );
}

function NoSeats({ reason }: { reason?: api.NoSeatsReason | null }) {
  const { filters } = useFilters();
  if (useViewer().firstParty) {
    return (
      <Empty title="The operator's account never takes a seat">
        <Link href="/people">Add a reviewer</Link>, and open their sign-in link.
      </Empty>
    );
  }
  if (reason === "HELD_BY_OTHERS") {
    return (
      <Empty title="Other reviewers hold every seat">
        One appears here at once if it is given back or its hold lapses.
      </Empty>
    );
  }
  return filters.campaign || filters.problem ? (
    <Empty title="No seat matches these filters">
      <Link href="/reviews">Show all seats</Link>
    </Empty>
  ) : (
    <Empty title="No review needs you now">
      A seat appears here as soon as a review that you are eligible for starts.
    </Empty>
  );
}
