import { createStore } from "../api/store";

const SHOWN_MS = 6000;
const message = createStore("");
let timer: ReturnType<typeof setTimeout>;

/** Says that something worked, on the screen and to a screen reader. It outlives the page. */
export function toast(text: string): void {
  message.set(text);
  clearTimeout(timer);
  timer = setTimeout(() => message.set(""), SHOWN_MS);
}

export function Toasts() {
  const text = message.useValue();
  return <output className="toasts">{text && <span>{text}</span>}</output>;
}
