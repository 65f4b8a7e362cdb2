import { useEffect } from "react";
import { useNow } from "../../api/clock";
import { Badge } from "../../components/badge";
import { Notice } from "../../components/states";
import { notify } from "./notifications";

const WARNING_MINUTES = 5;

function useHold(until: string) {
  const seconds = Math.max(0, Math.floor((Date.parse(until) - useNow()) / 1000));
  return { seconds, ending: seconds <= WARNING_MINUTES * 60 };
}

export function TimeLeft({ until }: { until: string }) {
  const { seconds, ending } = useHold(until);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  // Seconds would only distract, until they matter.
  const left = ending
    ? `${minutes}:${String(seconds % 60).padStart(2, "0")}`
    : `${hours > 0 ? `${hours} h ` : ""}${minutes} min`;
  return (
    <Badge tone={ending ? "warn" : "info"}>
      <time role="timer" dateTime={until}>
        {left} left
      </time>
    </Badge>
  );
}

export function HoldWarning({ until, subject }: { until: string; subject: string }) {
  const { ending } = useHold(until);
  useEffect(() => {
    if (ending) notify("Your hold is about to lapse", subject);
  }, [ending, subject]);
  return (
    ending && (
      <div className="hold-warning">
        <Notice tone="warn">
          Your hold lapses within {WARNING_MINUTES} minutes. If it does, your draft is kept and you
          can claim the seat again while it is open.
        </Notice>
      </div>
    )
  );
}
