import { builder } from "../schema/builder.js";
import { SignInOptionsType } from "../schema/sign-in.js";

builder.queryField("signInOptions", (t) =>
  t.field({
    type: SignInOptionsType,
    nullable: true,
    description: "For anyone. Null unless single sign-on is set up.",
    resolve: (_, __, { issuer }) => issuer?.options,
  }),
);
