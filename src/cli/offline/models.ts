import { DEFAULT_MODELS, type ModelTable } from "../../engine/language/models.js";
import { Failure } from "../errors.js";

/** The models that a server would support, given this environment. */
export async function supportedModels(): Promise<ModelTable> {
  const { EMPANEL_MODELS } = process.env;
  if (!EMPANEL_MODELS) return DEFAULT_MODELS;
  const { readSettings, StartError } = await import("../../server/settings.js");
  try {
    return readSettings({ EMPANEL_MODELS }).models;
  } catch (error) {
    throw error instanceof StartError ? new Failure(error.message) : error;
  }
}
