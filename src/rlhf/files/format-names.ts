export const FORMATS = ["record", "trl", "trl-chat", "openai-dpo", "csv", "parquet"] as const;
export type Format = (typeof FORMATS)[number];
