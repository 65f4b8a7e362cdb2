import type { SignInOptions } from "../services/issuer.js";
import { builder } from "./builder.js";

export const SignInOptionsType = builder.objectRef<SignInOptions>("SignInOptions").implement({
  description: "The OpenID Connect issuer whose JWTs are accepted as bearer tokens.",
  fields: (t) => ({
    issuer: t.exposeString("issuer"),
    audience: t.exposeString("audience", { description: "What a JWT's `aud` must include." }),
    clientId: t.exposeString("clientId", {
      nullable: true,
      description: "The public client that the console signs in as, if there is one.",
    }),
  }),
});
