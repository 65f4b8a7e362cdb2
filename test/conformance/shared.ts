import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";

/** The files of one folder of the reference data, which is kept outside the repository. */
export function sharedFiles(folder: string): { name: string; text: string }[] {
  const root = process.env.EMPANEL_SHARED_DIR;
  if (!root) throw new Error("Set EMPANEL_SHARED_DIR to the folder that holds the reference data.");
  const names = readdirSync(path.join(root, folder)).sort();
  if (names.length === 0) throw new Error(`${folder} is empty.`);
  return names.map((name) => ({ name, text: readFileSync(path.join(root, folder, name), "utf8") }));
}
