import {
  type DocumentNode,
  type FieldNode,
  Kind,
  type OperationDefinitionNode,
  type SelectionSetNode,
  valueFromASTUntyped,
} from "graphql";
import { DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE } from "../../services/pages.js";

/** How many fields a validated operation can return: those in a page count once for each item. */
export function costOf(
  document: DocumentNode,
  operation: OperationDefinitionNode,
  sent: Record<string, unknown>,
): number {
  const variables = { ...defaultsOf(operation), ...sent };
  const fragmentCosts = new Map<string, number>();

  function pageSizeOf({ arguments: args }: FieldNode): number {
    const sizes = args?.filter(({ name }) => name.value === "first" || name.value === "last") ?? [];
    const given = sizes
      .map(({ value }) => valueFromASTUntyped(value, variables))
      .filter((size) => typeof size === "number");
    return given.length > 0 ? Math.min(Math.max(1, ...given), MAX_PAGE_SIZE) : DEFAULT_PAGE_SIZE;
  }

  function fragmentCost(name: string, pageSize: number): number {
    const key = `${name} ${pageSize}`;
    if (!fragmentCosts.has(key)) {
      const fragment = document.definitions
        .filter((d) => d.kind === Kind.FRAGMENT_DEFINITION)
        .find((d) => d.name.value === name);
      fragmentCosts.set(key, setCost(fragment?.selectionSet, pageSize));
    }
    return fragmentCosts.get(key) ?? 0;
  }

  function setCost(set: SelectionSetNode | undefined, pageSize: number): number {
    let cost = 0;
    for (const selection of set?.selections ?? []) {
      if (selection.kind === Kind.FRAGMENT_SPREAD)
        cost += fragmentCost(selection.name.value, pageSize);
      else if (selection.kind === Kind.INLINE_FRAGMENT)
        cost += setCost(selection.selectionSet, pageSize);
      else if (!selection.selectionSet) cost += 1;
      else
        cost +=
          1 +
          itemsIn(selection.name.value, pageSize) *
            setCost(selection.selectionSet, pageSizeOf(selection));
    }
    return cost;
  }

  return setCost(operation.selectionSet, 1);
}

const itemsIn = (field: string, pageSize: number): number =>
  field === "nodes" || field === "edges" ? pageSize : 1;

const defaultsOf = ({
  variableDefinitions = [],
}: OperationDefinitionNode): Record<string, unknown> =>
  Object.fromEntries(
    variableDefinitions.map(({ variable, defaultValue }) => [
      variable.name.value,
      defaultValue && valueFromASTUntyped(defaultValue),
    ]),
  );
