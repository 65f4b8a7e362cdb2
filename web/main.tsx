import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { cache } from "./api/cache";
import { followSignOut, takeTokenFromAddress } from "./api/session";
import { App } from "./shell/app";
import { applyTheme } from "./shell/theme";
import "@fontsource-variable/inter/wght.css";
import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/components.css";
import "./styles/fields.css";
import "./styles/table.css";
import "./styles/shell.css";

takeTokenFromAddress();
// A link opened in a tab that is already here loads no new page.
addEventListener("hashchange", () => takeTokenFromAddress() && location.reload());
addEventListener("storage", followSignOut);
applyTheme();

createRoot(document.getElementById("root")!).render(
  <StrictMode>
    <QueryClientProvider client={cache}>
      <App />
    </QueryClientProvider>
  </StrictMode>,
);
