/** `IN_REVIEW` and `in_review` both give "In review". */
export const inWords = (name: string): string =>
  name
    .replaceAll("_", " ")
    .toLowerCase()
    .replace(/\brlhf\b/, "RLHF")
    .replace(/^./, (initial) => initial.toUpperCase());

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function fileSize(bytes: number): string {
  if (bytes < 1024) return counted(bytes, "byte");
  const [size, unit] = bytes < 1024 ** 2 ? [bytes / 1024, "KiB"] : [bytes / 1024 ** 2, "MiB"];
  return `${size.toFixed(size < 10 ? 1 : 0)} ${unit}`;
}

export const linesOf = (text: string): string[] =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
