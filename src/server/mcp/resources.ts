/** Processes and materials, at the spec's `tfp://` URIs. */
import { isUtf8 } from "node:buffer";
import { buffer } from "node:stream/consumers";
import type { ReadResourceResult, ResourceTemplateType } from "@modelcontextprotocol/server";
import { artifactUri, isTextual, referenceInputUri, skillUri } from "../../engine/materials.js";
import { refuse } from "../../engine/refusal.js";
import type { Context } from "../../services/context.js";
import { RequestError } from "../../services/errors.js";
import { readMaterialAt } from "../../services/materials.js";
import { MAX_RESOURCE_BYTES } from "../limits.js";
import { materialUrl } from "../operations/present.js";
import { getProcess } from "../operations/reviewing.js";

type Contents = ReadResourceResult["contents"][number];

const PROCESSES = "tfp://review-processes/";

export const resourceTemplates: ResourceTemplateType[] = [
  {
    name: "review-process",
    uriTemplate: `${PROCESSES}{id}`,
    description: "The record of a review, as get_review_process gives it.",
    mimeType: "application/json",
  },
  {
    name: "artifact",
    uriTemplate: artifactUri("{id}"),
    description: "A file of the subject under review. Claim a seat to read it.",
  },
  {
    name: "reference-input",
    uriTemplate: referenceInputUri("{revision_id}", "{key}"),
    description: "A file that the problem supplies.",
  },
  {
    name: "skill",
    uriTemplate: skillUri("{skill_version_id}"),
    description: "Guidance that the protocol gives its reviewers.",
    mimeType: "text/markdown",
  },
];

export async function readResource(context: Context, uri: string): Promise<Contents> {
  if (!uri.startsWith("tfp://")) {
    refuse("NOT_FOUND", "A resource's URI starts with tfp://. Use a material's resource_uri.");
  }
  if (!uri.startsWith(PROCESSES)) return readWholeMaterial(context, uri);
  const record = await getProcess.call(context, { review_process_id: uri.slice(PROCESSES.length) });
  return { uri, mimeType: "application/json", text: JSON.stringify(record) };
}

async function readWholeMaterial(context: Context, uri: string): Promise<Contents> {
  const { material, bytes } = await readMaterialAt(context, { uri });
  const { mediaType, sizeBytes, contentHash } = material;
  if (sizeBytes > MAX_RESOURCE_BYTES) {
    throw new RequestError(
      "LIMIT_EXCEEDED",
      `This file has ${sizeBytes} bytes, and a resource can have at most ${MAX_RESOURCE_BYTES}. Download it from this server with the same token: GET ${materialUrl(material)}`,
    );
  }
  const whole = await buffer(bytes);
  return {
    uri,
    mimeType: mediaType,
    _meta: { content_hash: contentHash, size_bytes: sizeBytes },
    ...(isTextual(mediaType) && isUtf8(whole)
      ? { text: whole.toString() }
      : { blob: whole.toString("base64") }),
  };
}
