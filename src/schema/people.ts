import type { Token, User } from "../db/generated/prisma/client.js";
import { builder } from "./builder.js";
import { connectionOf, enumOf, payloadOf, payloadType } from "./common.js";

const Scope = enumOf("Scope", {
  read: "Queries and subscriptions. Every token has it.",
  contribute: "Submit subjects, claim seats and respond.",
  operate: "Run the server: people, campaigns, protocols and processes.",
});

export const UserType = builder.prismaObject("User", {
  fields: (t) => ({
    id: t.exposeID("id"),
    handle: t.exposeString("handle"),
    email: t.string({
      nullable: true,
      description: "Shown to the user and to operators.",
      resolve: (user, _, { caller }) =>
        caller.operator || caller.id === user.id ? user.email : null,
    }),
    scopes: t.field({
      type: [Scope],
      nullable: true,
      description: "The scopes of the token in use. Null on anyone but the caller.",
      resolve: (user, _, { caller }) => (caller.id === user.id ? caller.scopes : null),
    }),
    firstParty: t.exposeBoolean("firstParty", {
      description: "The operator account that the first start made. It never takes a seat.",
    }),
    disabled: t.boolean({ resolve: (user) => user.disabledAt !== null }),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
  }),
});

const TokenType = builder.prismaObject("Token", {
  description: "A bearer token. Its secret is shown once, when it is created.",
  fields: (t) => ({
    id: t.exposeID("id"),
    user: t.relation("user"),
    label: t.exposeString("label", { nullable: true }),
    scopes: t.expose("scopes", { type: [Scope] }),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
    revokedAt: t.expose("revokedAt", { type: "DateTime", nullable: true }),
  }),
});

export const UserConnection = connectionOf("User", UserType);

export const OrganizationType = builder.prismaObject("Organization", {
  fields: (t) => ({
    id: t.exposeID("id"),
    slug: t.exposeString("slug"),
    name: t.exposeString("name", { nullable: true }),
    retired: t.boolean({
      description: "It takes no new members or subjects.",
      resolve: (organization) => organization.retiredAt !== null,
    }),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
  }),
});

export const TokenConnection = connectionOf("Token", TokenType);
export const OrganizationConnection = connectionOf("Organization", OrganizationType);

export const UserPayload = payloadOf("UserPayload", "user", UserType);
export const TokenPayload = payloadOf("TokenPayload", "token", TokenType);
export const OrganizationPayload = payloadOf(
  "OrganizationPayload",
  "organization",
  OrganizationType,
);

export const CreateUserPayload = payloadType<{ user: User; token: string | null }>(
  "CreateUserPayload",
);
builder.objectFields(CreateUserPayload, (t) => ({
  user: t.field({ type: UserType, nullable: true, resolve: ({ result }) => result?.user }),
  token: t.string({
    nullable: true,
    description: "Only when the user is new. It has the read and contribute scopes.",
    resolve: ({ result }) => result?.token,
  }),
}));

export const CreateTokenPayload = payloadType<{ token: Token; secret: string }>(
  "CreateTokenPayload",
);
builder.objectFields(CreateTokenPayload, (t) => ({
  token: t.field({ type: TokenType, nullable: true, resolve: ({ result }) => result?.token }),
  secret: t.string({
    nullable: true,
    description: "What goes after `Bearer`. It cannot be read again.",
    resolve: ({ result }) => result?.secret,
  }),
}));

export const CreateUserInput = builder.inputType("CreateUserInput", {
  fields: (t) => ({ handle: t.string({ required: true }), email: t.string() }),
});

export const UpdateUserInput = builder.inputType("UpdateUserInput", {
  fields: (t) => ({
    userId: t.id({ required: true }),
    handle: t.string(),
    email: t.string({ description: "Null removes it." }),
    disabled: t.boolean({
      description: "Disabling releases their holds and closes their sockets. Their judgments stay.",
    }),
  }),
});

export const CreateTokenInput = builder.inputType("CreateTokenInput", {
  fields: (t) => ({
    userId: t.id({ required: true }),
    scopes: t.field({ type: [Scope], description: "READ and CONTRIBUTE by default." }),
    label: t.string(),
  }),
});

export const CreateOrganizationInput = builder.inputType("CreateOrganizationInput", {
  fields: (t) => ({ slug: t.string({ required: true }), name: t.string() }),
});

export const UpdateOrganizationInput = builder.inputType("UpdateOrganizationInput", {
  fields: (t) => ({
    organizationId: t.id({ required: true }),
    name: t.string(),
    retired: t.boolean(),
  }),
});
