import { useMutation } from "@tanstack/react-query";
import { useEffect } from "react";
import { request } from "../../../api/transport";
import { Button } from "../../../components/button";
import { Form } from "../../../components/fields";
import { Page, Section } from "../../../components/page";
import { Empty, Loaded, Refusals } from "../../../components/states";
import { GoldSampleDocument } from "../../../generated/graphql";
import { Frame, LEADS, type Program } from "../frame";
import { type Content, RecordText } from "../pair";
import { useGoldLabel } from "./gold-label";

type Drawn = Content & { record_id: string };

export default function GoldPage() {
  return <Frame roles={LEADS}>{(program) => <Gold program={program} />}</Frame>;
}

function Gold({ program }: { program: Program }) {
  // Not a query: those are read again on every event, and each read draws another record.
  const { mutate, data, error } = useMutation({
    mutationFn: () => request(GoldSampleDocument, { program: program.slug }),
  });
  useEffect(() => mutate(), [mutate]);
  const record = data?.rlhfLabellingSample[0] as Drawn | undefined;
  return (
    <Page
      key={record?.record_id}
      title="Gold labels"
      summary="Accepted records drawn at random, without their authors' scores, so that yours are your own."
    >
      <Loaded query={{ data, error, refetch: () => mutate() }}>
        {() =>
          record ? (
            <Scoring program={program} record={record} onNext={() => mutate()} />
          ) : (
            <div className="card">
              <Empty title="No accepted record is without a gold label" />
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}

function Scoring({
  program,
  record,
  onNext,
}: {
  program: Program;
  record: Drawn;
  onNext: () => void;
}) {
  const { fields, save, mutation } = useGoldLabel(program, record.record_id);
  return (
    <div className="with-aside">
      <Section title="Text">
        <RecordText content={record} />
      </Section>
      <div className="follows">
        <Section title="Your scores">
          <Form onSubmit={async () => (await save()) && onNext()}>
            {fields}
            <Refusals errors={mutation.errors} />
            <div className="row end">
              <Button onClick={onNext}>Skip</Button>
              <Button type="submit" variant="primary" busy={mutation.busy}>
                Save and next
              </Button>
            </div>
          </Form>
        </Section>
      </div>
    </div>
  );
}
