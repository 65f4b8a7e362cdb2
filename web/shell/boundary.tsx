import { Component, type ReactNode } from "react";
import { ErrorState } from "../components/states";

/** Keeps the shell up when a page breaks, or its script is gone after an upgrade. */
export class Boundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError = (error: Error) => ({ error });

  override render() {
    const { error } = this.state;
    return error ? (
      <ErrorState error={error} retry={() => location.reload()} />
    ) : (
      this.props.children
    );
  }
}
