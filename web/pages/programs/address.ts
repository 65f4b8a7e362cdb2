import { useSearchParams } from "wouter";

/** A page's filters, kept in its address so that a view can be shared. Blank ones are left out. */
export function useAddress() {
  const [params, setParams] = useSearchParams();
  const get = (name: string) => params.get(name) ?? "";
  return {
    get,
    /** Anyone can edit an address, so what is not one of `options` counts as blank. */
    oneOf: <Value extends string>(name: string, options: readonly Value[]) =>
      options.find((option) => option === get(name)),
    day: (name: string) =>
      /^\d{4}-\d\d-\d\d$/.test(get(name)) && Date.parse(get(name)) ? get(name) : undefined,
    set(changes: Record<string, string>) {
      const all = Object.entries({ ...Object.fromEntries(params), ...changes });
      setParams(new URLSearchParams(all.filter(([, value]) => value)), { replace: true });
    },
    clear: () => setParams({}, { replace: true }),
    isBlank: params.size === 0,
  };
}
