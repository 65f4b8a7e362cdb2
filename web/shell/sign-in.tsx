import { useState } from "react";
import { useQuery } from "../api/hooks";
import { beginSignOn, offerToken } from "../api/session";
import { Button } from "../components/button";
import { Form, TextField } from "../components/fields";
import { Notice } from "../components/states";
import { SignOnDocument } from "../generated/graphql";
import icon from "./icon.svg";

export function SignIn({ refusal }: { refusal?: string }) {
  const [pasted, setPasted] = useState("");
  function submit() {
    offerToken(pasted.trim().replace(/^.*#token=/, ""));
    location.reload();
  }
  return (
    <main className="sign-in stack">
      <img src={icon} alt="" width={40} height={40} />
      <h1>Sign in to Empanel</h1>
      {refusal && <Notice tone="bad">{refusal}</Notice>}
      <SignOn />
      <Form onSubmit={submit}>
        <TextField
          label="Token or sign-in link"
          hint="An operator can make you one. The server prints the operator's own at its first start."
          type="password"
          autoComplete="current-password"
          required
          value={pasted}
          onChange={setPasted}
        />
        <Button type="submit" variant="primary">
          Sign in
        </Button>
      </Form>
    </main>
  );
}

function SignOn() {
  const options = useQuery(SignOnDocument, {}).data?.signInOptions;
  const [failure, setFailure] = useState<Error>();
  const clientId = options?.clientId;
  if (!clientId) return null;
  const { host } = new URL(options.issuer);
  return (
    <>
      <Button
        variant="primary"
        onClick={() => beginSignOn({ ...options, clientId }).catch(setFailure)}
      >
        Continue with {host}
      </Button>
      {failure && (
        <Notice tone="bad">
          {host} did not answer as an issuer: {failure.message}
        </Notice>
      )}
      <p className="or muted small">or</p>
    </>
  );
}
