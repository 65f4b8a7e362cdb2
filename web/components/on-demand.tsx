import { type ComponentType, useEffect, useState } from "react";
import { Loading } from "./states";

/**
 * A component whose code is loaded when it is first shown. With `lazy`, React would keep the fallback
 * up for 300 ms, and the component's own queries would wait all that time.
 */
export function onDemand<Props extends object>(
  load: () => Promise<{ default: ComponentType<Props> }>,
): ComponentType<Props> {
  let loaded: ComponentType<Props> | undefined;
  return function OnDemand(props) {
    const [Component, setComponent] = useState(() => loaded);
    useEffect(() => {
      load().then(
        (module) => setComponent(() => (loaded = module.default)),
        // Thrown in an update, it reaches the error boundary.
        (error: unknown) =>
          setComponent(() => {
            throw error;
          }),
      );
    }, []);
    return Component ? <Component {...props} /> : <Loading />;
  };
}
