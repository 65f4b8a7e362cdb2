import { useLocation, useParams } from "wouter";
import { useMutation, useQuery } from "../../../api/hooks";
import { Page } from "../../../components/page";
import { Empty, Loaded, Notice } from "../../../components/states";
import { toast } from "../../../components/toast";
import * as api from "../../../generated/graphql";
import { Frame, type Program, WRITERS } from "../frame";
import { recordPath, Rejection } from "../records/row";
import type { Draft } from "./draft";
import { Editor } from "./editor";
import { receiptOf } from "./receipt";

export default function RevisePage() {
  return <Frame roles={WRITERS}>{(program) => <Revise program={program} />}</Frame>;
}

function Revise({ program }: { program: Program }) {
  const { id } = useParams<{ id: string }>();
  const [, navigate] = useLocation();
  const query = useQuery(api.RecordToReviseDocument, { id });
  const revise = useMutation(api.ReviseDraftDocument);
  async function send(draft: Draft) {
    const receipt = await revise.run({ recordId: id, draft });
    if (!receipt?.record) return false;
    toast(receiptOf(receipt));
    navigate(recordPath(receipt.record));
    return true;
  }
  return (
    <Loaded query={query}>
      {({ rlhfRecord: record }) =>
        record?.draft && record.program === program.slug ? (
          <Editor
            program={program}
            title={record.status === "REJECTED" ? "Rework a record" : "Revise a record"}
            name={id}
            earlier={record.draft}
            send={send}
            sending={revise}
          >
            {() => (
              <>
                <Rejection record={record} />
                {record.status === "ACCEPTED" && (
                  <Notice>
                    A revision takes this record out of the accepted set until a second annotator
                    accepts it, and counts against first-pass acceptance.
                  </Notice>
                )}
              </>
            )}
          </Editor>
        ) : (
          <Page title="Not found">
            <Empty title="There is no such record that you can revise" />
          </Page>
        )
      }
    </Loaded>
  );
}
