/** How pages reach the API. Documents come from `web/generated/graphql`, made from any `.graphql` file here. */
import * as query from "@tanstack/react-query";
import { useEffect, useEffectEvent } from "react";
import { refresh, refreshSoon } from "./cache";
import { type Document, follow, request } from "./transport";

interface Options {
  enabled?: boolean;
  /** Shows the last result while new variables load: for filters and previews. */
  keepPrevious?: boolean;
}

const optionsOf = ({ enabled = true, keepPrevious }: Options) => ({
  enabled,
  placeholderData: keepPrevious ? query.keepPreviousData : undefined,
});

/** `<Loaded query={useQuery(SeatsDocument, { campaign })}>{(data) => …}</Loaded>` */
export function useQuery<Result, Variables>(
  document: Document<Result, Variables>,
  variables: NoInfer<Variables>,
  options: Options = {},
) {
  return query.useQuery({
    queryKey: [String(document), variables],
    queryFn: () => request(document, variables),
    ...optionsOf(options),
  });
}

interface Connection<Node> {
  nodes: Node[];
  pageInfo: { hasNextPage: boolean; endCursor?: string | null };
}

/** For a query that takes `$after`. Its data is the first page's, with every page's `nodes`. See `<PagedTable>`. */
export function usePages<Result, Variables extends { after?: string | null }, Node>(
  document: Document<Result, Variables>,
  variables: NoInfer<Variables>,
  connectionOf: (result: Result) => Connection<Node>,
  options: Options = {},
) {
  return query.useInfiniteQuery({
    queryKey: [String(document), variables, "pages"],
    queryFn: ({ pageParam: after }) => request(document, { ...variables, after }),
    initialPageParam: null as string | null,
    getNextPageParam(last: Result) {
      const { hasNextPage, endCursor } = connectionOf(last).pageInfo;
      return hasNextPage ? endCursor : null;
    },
    select: ({ pages }) => ({
      ...pages[0]!,
      nodes: pages.flatMap((page) => connectionOf(page).nodes),
    }),
    ...optionsOf(options),
  });
}

export interface Refusal {
  message: string;
  code?: string;
  path?: string | null;
}

type Payload<Result> = Result[keyof Result];

/**
 * `run` gives the payload, or undefined if the change was refused or never arrived, and then
 * `errors` says why. Either way the page's queries are read again.
 */
export function useMutation<Result extends Record<string, { userErrors: Refusal[] }>, Variables>(
  document: Document<Result, Variables>,
) {
  const { mutateAsync, data, error, isPending, reset } = query.useMutation({
    mutationFn: async (variables: Variables) =>
      Object.values(await request(document, variables))[0] as Payload<Result>,
    onSettled: () => void refresh(),
  });
  const errors: Refusal[] = error ? [error] : (data?.userErrors ?? []);
  async function run(variables: Variables): Promise<Payload<Result> | undefined> {
    const payload = await mutateAsync(variables).catch(() => undefined);
    return payload?.userErrors.length === 0 ? payload : undefined;
  }
  return { run, errors, busy: isPending, reset };
}

/** The messages for one field, by the JSON Pointer that the server gives. */
export const errorsAt = (errors: Refusal[], pointer: string): string[] =>
  errors.filter((error) => isAt(error, pointer)).map(({ message }) => message);

export const isAt = ({ path }: Refusal, pointer: string): boolean =>
  `${path}/`.startsWith(`${pointer}/`);

/**
 * Reads the page's queries again on each event. Select `eventCursor` in the page's query and pass it
 * as `after`, so that nothing falls between the two. The subscription takes `$after` and selects `cursor`.
 */
export function useLive<Result, Variables extends { after?: string | null }>(
  document: Document<Result, Variables>,
  variables: NoInfer<Variables>,
  onEvent?: (event: Payload<Result>) => void,
): void {
  const { after, ...filters } = variables;
  const key = after ? JSON.stringify(filters) : null;
  const heard = useEffectEvent((event: Payload<Result>) => {
    onEvent?.(event);
    void refreshSoon();
  });
  const start = useEffectEvent(() => follow(document, variables, (event) => heard(event)));
  useEffect(() => (key === null ? undefined : start()), [key]);
}
