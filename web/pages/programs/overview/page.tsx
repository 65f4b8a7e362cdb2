import { useState } from "react";
import { Redirect } from "wouter";
import { useNow } from "../../../api/clock";
import { useQuery } from "../../../api/hooks";
import { Select, TextField } from "../../../components/fields";
import { Page } from "../../../components/page";
import { Empty, Loaded } from "../../../components/states";
import * as api from "../../../generated/graphql";
import { useAddress } from "../address";
import { Frame, holds, LEADS, pathOf, type Program, RECORD_READERS } from "../frame";
import { Agreement } from "./agreement";
import { Attention } from "./attention";
import { Authors } from "./authors";
import { Criteria, Totals } from "./criteria";
import { Export } from "../export";
import { Members } from "./members";
import "./overview.css";
import { addDays } from "./series";
import { Trends } from "./trends";

export default function OverviewPage() {
  return (
    <Frame roles={[...RECORD_READERS, "ANNOTATOR"]}>
      {(program) =>
        holds(program, ...LEADS) ? (
          <Overview program={program} />
        ) : (
          <Redirect
            replace
            to={holds(program, "AUTHOR") ? pathOf(program, "/submit") : "/reviews"}
          />
        )
      }
    </Frame>
  );
}

function Overview({ program }: { program: Program }) {
  const address = useAddress();
  const period = { from: address.day("from"), to: address.day("to") };
  const query = useQuery(
    api.ProgramReportDocument,
    { program: program.slug, ...period },
    { keepPrevious: true },
  );
  const manages = holds(program, "MANAGER");
  return (
    <Page
      title="Overview"
      summary={`A record counts on the day of its first draft, in ${program.timeZone}.`}
      actions={
        <div className="filters period">
          <Period timeZone={program.timeZone} />
          <Export program={program} />
        </div>
      }
    >
      {query.data?.rlhfReport.byDay[0] && <Totals report={query.data.rlhfReport} />}
      {manages && <Attention program={program} />}
      <Loaded query={query}>
        {({ rlhfReport: report }) =>
          report.byDay.length === 0 ? (
            <div className="card">
              {period.from || period.to ? (
                <Empty title="No record was submitted in this period" />
              ) : (
                <Empty title="There are no records yet">
                  The figures appear here as authors submit them.
                </Empty>
              )}
            </div>
          ) : (
            <>
              <Criteria report={report} />
              <Trends report={report} />
              <Agreement report={report} />
              <Authors program={program} report={report} />
            </>
          )
        }
      </Loaded>
      {manages && <Members program={program} />}
    </Page>
  );
}

const SPANS = [7, 30, 90];

function Period({ timeZone }: { timeZone: string }) {
  const address = useAddress();
  const [custom, setCustom] = useState(false);
  const [from, to] = [address.get("from"), address.get("to")];
  // Swedish dates are written as YYYY-MM-DD.
  const today = new Date(useNow()).toLocaleDateString("sv", { timeZone });
  const presets = [
    { value: "", label: "All time" },
    ...SPANS.map((days) => ({ value: addDays(today, 1 - days), label: `Last ${days} days` })),
  ];
  const isPreset = !custom && !to && presets.some(({ value }) => value === from);
  function choose(value: string) {
    setCustom(value === "custom");
    if (value !== "custom") address.set({ from: value, to: "" });
  }
  const setDay = (name: string) => (day: string) => {
    setCustom(true);
    address.set({ [name]: day });
  };
  return (
    <>
      <Select
        label="Period"
        options={[...presets, { value: "custom", label: "Other days" }]}
        value={isPreset ? from : "custom"}
        onChange={choose}
      />
      {!isPreset && (
        <>
          <TextField label="From" type="date" value={from} onChange={setDay("from")} />
          <TextField label="To" type="date" value={to} onChange={setDay("to")} />
        </>
      )}
    </>
  );
}
