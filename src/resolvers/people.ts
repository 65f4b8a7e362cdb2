import { builder } from "../schema/builder.js";
import { pageArgs } from "../schema/common.js";
import * as types from "../schema/people.js";
import { optional } from "../services/loaders.js";
import * as organizations from "../services/organizations.js";
import * as tokens from "../services/tokens.js";
import * as users from "../services/users.js";
import { inputMutation, mutation, required } from "./fields.js";

builder.queryFields((t) => ({
  me: t.field({
    type: types.UserType,
    nullable: true,
    description: "Null without a token.",
    resolve: (_, __, { caller, load }) => optional(caller.id, load.user),
  }),
  user: t.field({
    type: types.UserType,
    nullable: true,
    description: "For operators.",
    args: { user: t.arg.string({ ...required, description: "An id or a handle." }) },
    resolve: (_, args, context) => users.getUser(context, args),
  }),
  users: t.field({
    type: types.UserConnection,
    description: "For operators.",
    args: {
      search: t.arg.string({ description: "Part of a handle or an email." }),
      disabled: t.arg.boolean(),
      organizationId: t.arg.id({ description: "Only its members." }),
      campaign: t.arg.string({ description: "Only its reviewers." }),
      ...pageArgs(t.arg),
    },
    resolve: (_, args, context) => users.listUsers(context, args),
  }),
  tokens: t.field({
    type: types.TokenConnection,
    description: "The caller's own; for an operator, everyone's.",
    args: { userId: t.arg.id(), revoked: t.arg.boolean(), ...pageArgs(t.arg) },
    resolve: (_, args, context) => tokens.listTokens(context, args),
  }),
  organizations: t.field({
    type: types.OrganizationConnection,
    description: "The caller's own; for an operator, all.",
    args: { search: t.arg.string(), retired: t.arg.boolean(), ...pageArgs(t.arg) },
    resolve: (_, args, context) => organizations.listOrganizations(context, args),
  }),
}));

inputMutation(
  "createUser",
  {
    description: "For operators. The same input again returns the same user.",
    type: types.CreateUserPayload,
    input: types.CreateUserInput,
  },
  users.createUser,
);

inputMutation(
  "updateUser",
  {
    description: "For operators.",
    type: types.UserPayload,
    input: types.UpdateUserInput,
  },
  users.updateUser,
);

inputMutation(
  "createToken",
  {
    description: "For operators.",
    type: types.CreateTokenPayload,
    input: types.CreateTokenInput,
  },
  tokens.createToken,
);

mutation(
  "revokeToken",
  {
    description: "For its user or an operator. It also ends the token's subscriptions.",
    type: types.TokenPayload,
    args: builder.args((arg) => ({ tokenId: arg.id(required) })),
  },
  tokens.revokeToken,
);

inputMutation(
  "createOrganization",
  {
    description: "For operators. The same input again returns the same organization.",
    type: types.OrganizationPayload,
    input: types.CreateOrganizationInput,
  },
  organizations.createOrganization,
);

inputMutation(
  "updateOrganization",
  {
    description: "For operators.",
    type: types.OrganizationPayload,
    input: types.UpdateOrganizationInput,
  },
  organizations.updateOrganization,
);

mutation(
  "addOrganizationMember",
  {
    description: "For operators.",
    type: types.OrganizationPayload,
    args: builder.args((arg) => ({ organizationId: arg.id(required), userId: arg.id(required) })),
  },
  organizations.addOrganizationMember,
);

mutation(
  "removeOrganizationMember",
  {
    description: "For operators. Holds that rested on the membership are released.",
    type: types.OrganizationPayload,
    args: builder.args((arg) => ({ organizationId: arg.id(required), userId: arg.id(required) })),
  },
  organizations.removeOrganizationMember,
);
