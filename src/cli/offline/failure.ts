/** A fault in what a command was given. Its message is all that the user needs. */
export class Failure extends Error {}
