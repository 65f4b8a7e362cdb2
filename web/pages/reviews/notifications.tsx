import { createStore } from "../../api/store";
import { Button } from "../../components/button";
import { toast } from "../../components/toast";

const KEY = "empanel.notifications";
const offered = "Notification" in globalThis;
const wanted = createStore(
  offered && Notification.permission === "granted" && localStorage.getItem(KEY) === "on",
);

/** On the desktop, for a reviewer who asked and is looking elsewhere. One replaces the last of its title. */
export function notify(title: string, body: string): void {
  if (!wanted.get() || document.hasFocus()) return;
  new Notification(title, { body, tag: title }).addEventListener("click", () => window.focus());
}

async function toggle() {
  const on = !wanted.get() && (await Notification.requestPermission()) === "granted";
  if (!on && !wanted.get()) toast("The browser blocks notifications from this site.");
  localStorage.setItem(KEY, on ? "on" : "off");
  wanted.set(on);
}

export function NotificationsButton() {
  const on = wanted.useValue();
  return (
    offered && (
      <Button onClick={toggle}>{on ? "Stop notifying me" : "Notify me of new seats"}</Button>
    )
  );
}
