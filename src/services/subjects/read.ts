import { z } from "zod";
import { SubjectKind } from "../../db/generated/prisma/client.js";
import type { SignedInContext } from "../context.js";
import { findScope } from "../find.js";
import { containing, reference, text, whenSet } from "../inputs.js";
import { pageInput, pageOfViews } from "../pages.js";
import { useCase } from "../use-case.js";
import { showSubject } from "../views.js";

export const ownedBy = ({ caller }: SignedInContext) =>
  caller.operator ? {} : { submitterId: caller.id };

export const getSubject = useCase("read", z.object({ id: reference }), async (context, { id }) => {
  const subject = await context.store.prisma.subject.findFirst({
    where: { id, ...ownedBy(context) },
  });
  return subject && showSubject(context, subject);
});

// No filter on submitter, organization or notes: it would see through blinding.
export const listSubjects = useCase(
  "read",
  pageInput.extend({
    campaign: reference.nullish(),
    problem: reference.nullish(),
    kind: z.enum(SubjectKind).nullish(),
    search: text(500).nullish(),
    withdrawn: z.boolean().nullish(),
  }),
  async (context, input) => {
    const filter = {
      ...ownedBy(context),
      ...(await findScope(context, input)),
      kind: input.kind ?? undefined,
      title: containing(input.search),
      withdrawnAt: whenSet(input.withdrawn),
    };
    return pageOfViews(
      input,
      filter,
      (slice) => context.store.prisma.subject.findMany(slice),
      (subject) => showSubject(context, subject),
    );
  },
);
