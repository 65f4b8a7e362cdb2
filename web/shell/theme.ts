import { createStore } from "../api/store";

const KEY = "empanel.theme";

export const theme = createStore(localStorage.getItem(KEY) ?? "system");

export function applyTheme(choice = theme.get()): void {
  localStorage.setItem(KEY, choice);
  theme.set(choice);
  document.documentElement.dataset.theme = choice;
}
