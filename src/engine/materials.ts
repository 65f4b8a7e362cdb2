/** How materials are named, and how much of one a bundle shows. */

export const INLINE_BYTES = 16 * 1024;
const PREVIEW_CHARACTERS = 400;

const ARTIFACTS = "tfp://artifacts/";

export const artifactUri = (artifactId: string): string => ARTIFACTS + artifactId;

export const artifactIdOf = (uri: string): string | null =>
  uri.startsWith(ARTIFACTS) ? uri.slice(ARTIFACTS.length) : null;

export const referenceInputUri = (revisionId: string, key: string): string =>
  `tfp://problem-revisions/${revisionId}/reference/${key}`;

export const skillUri = (skillVersionId: string): string =>
  `tfp://skill-versions/${skillVersionId}/SKILL.md`;

const TEXTUAL =
  /^(text\/|[^;]*\+(json|xml|yaml)\s*(;|$)|application\/(x-)?(json|jsonl|ndjson|xml|yaml|toml|sql|sh|javascript|typescript|graphql|tex|latex)\s*(;|$))/i;

export const isTextual = (mediaType: string): boolean => TEXTUAL.test(mediaType);

/** What is kept of a text file's start, so that listing it never reads its bytes. */
export const excerptOf = (start: string, sizeBytes: number): string =>
  sizeBytes <= INLINE_BYTES ? start : Array.from(start).slice(0, PREVIEW_CHARACTERS).join("");

export interface StoredMaterial {
  resourceUri: string;
  mediaType: string;
  sizeBytes: number;
  excerpt: string | null;
  withdrawnAt: Date | null;
}

export interface Shown {
  text: string | null;
  preview: string | null;
  truncated: boolean;
  omittedReason: string | null;
}

export function shownOf(material: StoredMaterial): Shown {
  const nothing = { text: null, preview: null, truncated: false, omittedReason: null };
  const omitted = (omittedReason: string) => ({ ...nothing, omittedReason });
  const readIt = `Read the whole file at ${material.resourceUri}.`;

  if (material.withdrawnAt) return omitted("This file was withdrawn and can no longer be read.");
  if (!isTextual(material.mediaType)) return omitted(`This file is not textual. ${readIt}`);
  if (material.excerpt === null) return omitted(`This file is not valid UTF-8 text. ${readIt}`);
  if (material.sizeBytes <= INLINE_BYTES) return { ...nothing, text: material.excerpt };
  return {
    ...omitted(`This file is over 16 KiB, and a preview is no ground for a judgment. ${readIt}`),
    preview: material.excerpt,
    truncated: true,
  };
}
