interface Page {
  pageInfo: { hasNextPage: boolean; endCursor?: string | null };
}

/** Each page of a connection in turn, read as the caller gets to it. */
export async function* pages<Connection extends Page>(
  read: (after: string | undefined) => Promise<Connection>,
  after?: string,
): AsyncGenerator<Connection, void> {
  for (;;) {
    const page = await read(after);
    yield page;
    if (!page.pageInfo.hasNextPage || !page.pageInfo.endCursor) return;
    after = page.pageInfo.endCursor;
  }
}
