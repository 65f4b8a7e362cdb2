/** The routes that stream bytes. */
import { pipeline } from "node:stream/promises";
import contentDisposition from "content-disposition";
import { upload } from "../services/files.js";
import { readMaterial } from "../services/materials.js";
import { declaredSize, piecesOf } from "./body.js";
import { sendJson } from "./respond.js";
import type { Route } from "./route.js";

/** After a Content-Length, Node refuses this header unless it is ASCII. `filename*` has the real name. */
const attachment = (filename: string): string =>
  contentDisposition(filename, { fallback: filename.replaceAll(/[^ -~]/gu, "_") });

export const fileRoutes: Route[] = [
  {
    method: "POST",
    path: "/api/uploads",
    async handle({ context, request, response }) {
      const content = await upload(context, piecesOf(request), declaredSize(request));
      sendJson(response, 201, {
        upload_id: content.contentId,
        size_bytes: content.sizeBytes,
        content_hash: content.contentHash,
      });
    },
  },
  {
    method: "GET",
    path: "/api/materials/:id",
    async handle({ context, params, response }) {
      const { material, bytes } = await readMaterial(context, { materialId: params.id ?? "" });
      response.writeHead(200, {
        "content-type": material.mediaType,
        "content-length": material.sizeBytes,
        etag: `"${material.contentHash}"`,
        "cache-control": "private, no-store",
        // Anyone's file, so a browser must never run it on this origin.
        "content-disposition": attachment(material.filename),
        "content-security-policy": "sandbox; default-src 'none'",
        "x-content-type-options": "nosniff",
      });
      await pipeline(bytes, response);
    },
  },
];
