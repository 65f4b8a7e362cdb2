import { z } from "zod";
import { newId } from "../db/ids.js";
import { skillUri } from "../engine/materials.js";
import { action } from "./action.js";
import { currentTime } from "./context.js";
import { storeFile } from "./files.js";
import { found, since } from "./find.js";
import { line, reference, slug, whenSet } from "./inputs.js";
import { pageInput, pageOfRows } from "./pages.js";
import { createOrFind } from "./repeats.js";
import { useCase } from "./use-case.js";

const FILENAME = "SKILL.md";

export const publishSkillVersion = action(
  "publishSkillVersion",
  "operate",
  z.object({ slug, version: line(100), skillMd: line(1024 * 1024) }),
  (context, { skillMd, ...name }) => {
    const { store } = context;
    let contentHash = "";
    const publish = store.transaction(async (tx) => {
      const id = newId("skv");
      const stored = await storeFile(
        context,
        tx,
        { filename: FILENAME, mediaType: "text/markdown", text: skillMd },
        "/skillMd",
      );
      contentHash = stored.contentHash;
      const create = {
        ...stored,
        id,
        kind: "skill" as const,
        key: name.slug,
        resourceUri: skillUri(id),
      };
      return tx.prisma.skillVersion.create({
        data: { ...name, id, createdAt: currentTime(context), material: { create } },
      });
    });
    return createOrFind(
      publish,
      () => store.prisma.skillVersion.findFirst({ where: { ...name, material: { contentHash } } }),
      `Version ${name.version} of "${name.slug}" exists with other text. Publish a new version.`,
    );
  },
);

/** No new protocol or process can use it. Running ones still do. */
export const yankSkillVersion = action(
  "yankSkillVersion",
  "operate",
  z.object({ skillVersionId: reference }),
  async (context, { skillVersionId: id }) => {
    const { skillVersion } = context.store.prisma;
    const { yankedAt } = await found(
      skillVersion.findUnique({ where: { id } }),
      "Skill version",
      id,
      "/skillVersionId",
    );
    return skillVersion.update({
      where: { id },
      data: { yankedAt: since(true, yankedAt, currentTime(context)) },
    });
  },
);

export const listSkillVersions = useCase(
  "read",
  pageInput.extend({ slug: reference.nullish(), yanked: z.boolean().nullish() }),
  ({ store }, input) => {
    const filter = { slug: input.slug ?? undefined, yankedAt: whenSet(input.yanked) };
    return pageOfRows(input, filter, (slice) => store.prisma.skillVersion.findMany(slice));
  },
);
