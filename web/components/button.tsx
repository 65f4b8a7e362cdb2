import type { ComponentProps } from "react";

interface Props extends Omit<ComponentProps<"button">, "onClick"> {
  variant?: "primary" | "danger" | "quiet";
  /** Ignores presses but, unlike `disabled`, keeps the focus. */
  busy?: boolean;
  onClick?: () => unknown;
}

/** For a link that looks like one: `<Link className="button primary">`. */
export function Button({ variant, busy, onClick, className = "", ...rest }: Props) {
  return (
    <button
      type="button"
      className={`button ${variant ?? ""} ${className}`}
      aria-disabled={busy || undefined}
      onClick={(event) => (busy ? event.preventDefault() : void onClick?.())}
      {...rest}
    />
  );
}
