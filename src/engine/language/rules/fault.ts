/** One way in which a document breaks a static rule. */
export interface Fault {
  /** From 1 to 16. */
  rule: number;
  /** A JSON Pointer into the document. */
  path: string;
  message: string;
}
