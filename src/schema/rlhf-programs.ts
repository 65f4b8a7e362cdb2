import type { InputFieldBuilder } from "@pothos/core";
import { present } from "../services/loaders.js";
import { memberOf, type ProgramMembership } from "../services/rlhf/members.js";
import { hasRole } from "../rlhf/access.js";
import type { Context } from "../services/context.js";
import { builder, type SchemaTypes } from "./builder.js";
import { connectionOf, enumOf, payloadOf } from "./common.js";
import { UserType } from "./people.js";
import { ProtocolType } from "./protocols.js";

export const ProgramRole = enumOf("ProgramRole", {
  author: "Submits, reads and reworks their own records.",
  annotator: "Takes the program's seats.",
  reader: "Reads accepted records, the changes and the report; rejects a record; adds gold labels.",
  manager: "Reads everything, submits for authors, withdraws consent and names members.",
});

/** What is to be removed is as sensitive as what it is removed from. */
const forManagers = (list: string[], programId: string, { caller }: Context) =>
  hasRole(memberOf(caller, programId), "manager") ? list : null;

export const ProgramType = builder.prismaObject("RlhfProgram", {
  description:
    "One client's statement of work, and the boundary of access. It is also a campaign, with the same slug.",
  fields: (t) => ({
    id: t.exposeID("id"),
    slug: t.exposeString("slug"),
    myRoles: t.field({
      type: [ProgramRole],
      resolve: ({ id }, _, { caller }) => memberOf(caller, id).roles,
    }),
    secondAnnotatorRate: t.exposeFloat("secondAnnotatorRate"),
    firstPassTarget: t.exposeFloat("firstPassTarget"),
    kappaTarget: t.exposeFloat("kappaTarget"),
    deliveryDays: t.exposeInt("deliveryDays"),
    reworkDays: t.exposeInt("reworkDays"),
    timeZone: t.exposeString("timeZone"),
    workingDays: t.exposeIntList("workingDays"),
    holidays: t.exposeStringList("holidays"),
    labelsSchema: t.expose("labelsSchema", { type: "JSON", nullable: true }),
    removeTerms: t.stringList({
      nullable: true,
      description: "For managers.",
      resolve: (program, _, context) => forManagers(program.removeTerms, program.id, context),
    }),
    removePatterns: t.stringList({
      nullable: true,
      description: "For managers.",
      resolve: (program, _, context) => forManagers(program.removePatterns, program.id, context),
    }),
    keepTerms: t.exposeStringList("keepTerms"),
    keepDomains: t.exposeStringList("keepDomains"),
    protocol: t.field({
      type: ProtocolType,
      resolve: (program, _, { load }) => present(load.protocol(program.protocolId)),
    }),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
  }),
});

const MemberType = builder.objectRef<ProgramMembership>("ProgramMember").implement({
  fields: (t) => ({
    user: t.field({
      type: UserType,
      resolve: ({ userId }, _, { load }) => present(load.user(userId)),
    }),
    roles: t.expose("roles", { type: [ProgramRole] }),
  }),
});

export const ProgramConnection = connectionOf("RlhfProgram", ProgramType);
export const MemberConnection = connectionOf("ProgramMember", MemberType);
export const ProgramPayload = payloadOf("RlhfProgramPayload", "program", ProgramType);

const settings = (t: InputFieldBuilder<SchemaTypes, "InputObject">) => ({
  firstPassTarget: t.float({ description: "0.9 at first." }),
  kappaTarget: t.float({ description: "0.8 at first." }),
  deliveryDays: t.int({ description: "Working days from a ticket's closure. 2 at first." }),
  reworkDays: t.int({ description: "Working days from a rejection. 3 at first." }),
  workingDays: t.intList({
    description: "1 is Monday and 7 is Sunday. Monday to Friday at first.",
  }),
  holidays: t.stringList({ description: "YYYY-MM-DD" }),
  labelsSchema: t.field({
    type: "JSON",
    description: "A JSON Schema that every draft's labels must meet.",
  }),
  removeTerms: t.stringList({ description: "Always removed, as whole words in any letter case." }),
  removePatterns: t.stringList({ description: "Always removed. RE2 syntax." }),
  keepTerms: t.stringList({ description: "Never taken for a name or an identifier." }),
  keepDomains: t.stringList({ description: "Kept, with their subdomains." }),
  protocol: t.string({ description: "An id or a slug. The built-in `second-annotator` at first." }),
});

export const CreateProgramInput = builder.inputType("CreateRlhfProgramInput", {
  fields: (t) => ({
    slug: t.string({ required: true }),
    secondAnnotatorRate: t.float({ defaultValue: 0.2, description: "From 0.2 to 1." }),
    timeZone: t.string({ defaultValue: "UTC", description: "An IANA name." }),
    ...settings(t),
  }),
});

export const UpdateProgramInput = builder.inputType("UpdateRlhfProgramInput", {
  fields: (t) => ({
    program: t.string({ required: true }),
    secondAnnotatorRate: t.float(),
    timeZone: t.string(),
    ...settings(t),
  }),
});

export const GoldLabelInput = builder.inputType("GoldLabelInput", {
  fields: (t) => ({
    recordId: t.id({ required: true }),
    scoreRejected: t.int({ required: true }),
    scorePreferred: t.int({ required: true }),
  }),
});
