interface Document {
  nodes: { id: string; rubric?: { response_schema: unknown } }[];
}

/** What a protocol's node asks its reviewers. */
export const responseSchemaOf = (document: unknown, nodeId: string): unknown =>
  (document as Document | undefined)?.nodes.find(({ id }) => id === nodeId)?.rubric
    ?.response_schema;
