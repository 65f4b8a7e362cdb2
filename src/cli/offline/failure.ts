export { Failure } from "../errors.js";
