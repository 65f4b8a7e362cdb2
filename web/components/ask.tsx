import { type ComponentProps, type ReactNode, useState } from "react";
import { type Refusal, useMutation } from "../api/hooks";
import type { Document } from "../api/transport";
import { Button } from "./button";
import { Confirm } from "./dialog";
import { toast } from "./toast";

interface Opener {
  label: string;
  /** For a screen reader, where each row has the same button. */
  about?: string;
  variant?: ComponentProps<typeof Button>["variant"];
}

/** A button and the dialog that it opens, which starts afresh each time. */
export function Opens({
  label,
  about,
  variant,
  children,
}: Opener & { children: (close: () => void) => ReactNode }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button
        variant={variant}
        className="opener"
        aria-label={about && `${label}: ${about}`}
        onClick={() => setOpen(true)}
      >
        {label}
      </Button>
      {open && children(() => setOpen(false))}
    </>
  );
}

interface AskProps<Result, Variables> extends Opener {
  title: string;
  danger?: boolean;
  send: Document<Result, Variables>;
  variables: NoInfer<Variables>;
  /** Said once it is done. */
  done: string;
  children: ReactNode;
}

/** A button that asks before it sends one mutation. */
export function Ask<Result extends Record<string, { userErrors: Refusal[] }>, Variables>({
  title,
  danger,
  send,
  variables,
  done,
  children,
  ...opener
}: AskProps<Result, Variables>) {
  const mutation = useMutation(send);
  async function confirm(close: () => void) {
    if (!(await mutation.run(variables))) return;
    close();
    toast(done);
  }
  return (
    <Opens {...opener}>
      {(close) => (
        <Confirm
          {...{ title, danger, mutation }}
          action={opener.label}
          onConfirm={() => confirm(close)}
          onClose={() => {
            mutation.reset();
            close();
          }}
        >
          <p>{children}</p>
        </Confirm>
      )}
    </Opens>
  );
}
