import { z } from "zod";
import { FORMATS } from "../../rlhf/files/format-names.js";
import { encoderFor } from "../../rlhf/files/formats.js";
import { mappingShape } from "../../rlhf/files/mapping.js";
import { useCase } from "../use-case.js";
import { acceptedDocuments } from "./changes.js";

/** At most one page is read ahead of the client, and no connection is held in between. */
export const exportRecords = useCase(
  "read",
  z.strictObject({
    program: z.string(),
    format: z.enum(FORMATS).default("record"),
    mapping: mappingShape.optional(),
  }),
  async (context, { program, format, mapping }) => {
    const encoder = encoderFor(format, mapping);
    const { cursor, pages } = await acceptedDocuments(context, { program });
    return {
      cursor,
      mediaType: encoder.mediaType,
      filename: `${program}-${format}.${encoder.extension}`,
      bytes: encoder.encode(pages),
    };
  },
);
