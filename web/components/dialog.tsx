import { type ReactNode, useId, useLayoutEffect, useRef } from "react";
import type { Refusal } from "../api/hooks";
import { Button } from "./button";
import { Form } from "./fields";
import { Refusals } from "./states";

interface Props {
  title: string;
  onClose: () => void;
  children: ReactNode;
}

/** Open while it is rendered: `{asking && <Dialog …>}`. */
export function Dialog({ title, onClose, children }: Props) {
  const id = useId();
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current!;
    element.showModal();
    // Closing it before it is removed hands the focus back.
    return () => element.close();
  }, []);
  return (
    <dialog ref={dialog} aria-labelledby={id} onCancel={onClose}>
      <div className="stack">
        <h2 id={id}>{title}</h2>
        {children}
      </div>
    </dialog>
  );
}

interface ConfirmProps extends Props {
  /** The button's words, such as "Decline". */
  action: string;
  danger?: boolean;
  onConfirm: () => unknown;
  mutation: { busy: boolean; errors: Refusal[] };
  /** Pointers whose errors the fields inside show. */
  except?: string[];
}

/** A question or a short form, with Cancel and one action. */
export function Confirm({
  action,
  danger,
  onConfirm,
  mutation,
  except,
  children,
  ...dialog
}: ConfirmProps) {
  return (
    <Dialog {...dialog}>
      <Form onSubmit={onConfirm}>
        {children}
        <Refusals errors={mutation.errors} except={except} />
        <div className="row end">
          <Button onClick={dialog.onClose}>Cancel</Button>
          <Button type="submit" variant={danger ? "danger" : "primary"} busy={mutation.busy}>
            {action}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
