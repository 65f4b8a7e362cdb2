import type { ProgramRole, RejectedBy } from "../../generated/graphql";

export const ROLES: Record<ProgramRole, string> = {
  AUTHOR: "Submits, reads and reworks their own records.",
  ANNOTATOR: "Gives records their second review.",
  READER: "Reads and exports accepted records, rejects them and adds gold labels.",
  MANAGER: "Reads everything, withdraws consent and names members.",
};

export const REJECTED_BY: Record<RejectedBy, string> = {
  PAIR_CHECK: "Rejected by the pair check",
  REVIEW: "Rejected in review",
  CLIENT: "Rejected by the client",
};

/** A record's texts, by their names in a draft. */
export const TEXTS = {
  prompt: "Prompt",
  stated_objective: "Objective",
  platform_output_or_diagnosis: "What the platform answered",
  rejected_output: "Rejected output",
  preferred_output: "Preferred output",
  engineer_diagnosis: "Diagnosis",
};

export const CHECKLIST = {
  personal_data: "No names, emails, phone numbers or addresses",
  credentials: "No passwords, session tokens or cookies",
  api_keys: "No API keys",
  secrets: "No connection strings, private keys or webhook secrets",
  end_user_data: "No data about the customer's own users",
  customer_identifiers: "No project ids, domains or workspace names",
};

export const EXPLANATION_LABEL = "Why the preferred output does not win";

export const SCALE = [1, 2, 3, 4, 5];

/** Cut off and not rounded, so that a figure just short of its target never reads as the target. */
const cut = (options: Intl.NumberFormatOptions) => {
  const numbers = new Intl.NumberFormat("en", { roundingMode: "floor", ...options });
  return (value?: number | null) => (value == null ? "–" : numbers.format(value + 1e-9));
};

export const percent = cut({ style: "percent", maximumFractionDigits: 1 });
export const kappa = cut({ minimumFractionDigits: 2, maximumFractionDigits: 2 });
export const whole = (count: number): string => count.toLocaleString("en");
