import { useState } from "react";
import { Link } from "wouter";
import { useMutation } from "../../../api/hooks";
import { Notice } from "../../../components/states";
import { toast } from "../../../components/toast";
import * as api from "../../../generated/graphql";
import { Frame, type Program, WRITERS } from "../frame";
import { recordPath } from "../records/row";
import { type Draft, inputOf } from "./draft";
import { Editor } from "./editor";
import { receiptOf } from "./receipt";

export default function SubmitPage() {
  return <Frame roles={WRITERS}>{(program) => <Submit program={program} />}</Frame>;
}

/** It stays on the page, ready for the next ticket. */
function Submit({ program }: { program: Program }) {
  const submit = useMutation(api.SubmitDraftDocument);
  const [last, setLast] = useState<{ program: string; id: string }>();
  async function send(draft: Draft) {
    const receipt = await submit.run({ program: program.slug, draft: inputOf(draft) });
    if (!receipt?.record) return false;
    toast(receiptOf(receipt));
    setLast(receipt.record);
    return true;
  }
  return (
    <Editor
      program={program}
      title="Submit a record"
      name={program.slug}
      send={send}
      sending={submit}
    >
      {(checking) =>
        last &&
        !checking && (
          <Notice tone="good">
            <p>
              Ready for the next ticket. <Link href={recordPath(last)}>Open your last record</Link>
            </p>
          </Notice>
        )
      }
    </Editor>
  );
}
