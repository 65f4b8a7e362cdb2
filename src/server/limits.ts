/** The limits on a request, the same on every surface. */
export const MAX_BODY_BYTES = 16 * 1024 * 1024;
/** Parsed, `{},` takes twenty times its three bytes. */
export const MAX_JSON_VALUES = 500_000;
/** What opens a socket or a subscription stays in memory for as long as that does. */
export const MAX_OPENING_BYTES = 32 * 1024;
export const MAX_QUERY_CHARACTERS = 256 * 1024;
export const MAX_QUERY_TOKENS = 5000;
export const MAX_QUERY_DEPTH = 16;
export const MAX_ALIASES = 100;
export const MAX_QUERY_COST = 200_000;
export const MAX_REPEATED_CHARACTERS = 1024 * 1024;
export const MAX_REPLY_CHARACTERS = 32 * 1024 * 1024;
export const MAX_OPERATIONS_A_SOCKET = 200;

/** MCP sends a resource whole, in one message. */
export const MAX_RESOURCE_BYTES = 8 * 1024 * 1024;
