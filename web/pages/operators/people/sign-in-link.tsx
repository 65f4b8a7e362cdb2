import { type ReactNode, useRef, useState } from "react";
import { signInLink } from "../../../api/session";
import { Button } from "../../../components/button";
import { Dialog } from "../../../components/dialog";
import { Field } from "../../../components/fields";

interface Props {
  handle: string;
  secret: string;
  onClose: () => void;
  children?: ReactNode;
}

export const SignInLink = ({ handle, secret, onClose, children }: Props) => (
  <Dialog title={`Sign-in link for ${handle}`} onClose={onClose}>
    <p>
      It is shown only this once. Whoever has it can act as them until its token is revoked, so send
      it privately.
    </p>
    {children}
    <Secret label="Link" value={signInLink(secret)} />
    <Secret label="Token, for scripts" value={secret} />
    <div className="row end">
      <Button variant="primary" onClick={onClose}>
        Done
      </Button>
    </div>
  </Dialog>
);

function Secret({ label, value }: { label: string; value: string }) {
  const box = useRef<HTMLInputElement>(null);
  const [said, say] = useState("");
  async function copy() {
    try {
      await navigator.clipboard.writeText(value);
      say("Copied.");
    } catch {
      // Browsers withhold the clipboard on a plain HTTP address.
      box.current?.select();
      say("The browser would not copy it. It is selected, so copy it yourself.");
    }
  }
  return (
    <div>
      <div className="secret">
        <Field label={label}>
          {(wiring) => (
            <input
              {...wiring}
              ref={box}
              className="mono"
              readOnly
              value={value}
              onFocus={({ target }) => target.select()}
            />
          )}
        </Field>
        <Button aria-label={`Copy: ${label}`} onClick={copy}>
          Copy
        </Button>
      </div>
      <output className="hint">{said}</output>
    </div>
  );
}
