/** The limits on a request, the same on HTTP and on a WebSocket. */
export const MAX_BODY_BYTES = 16 * 1024 * 1024;
export const MAX_QUERY_TOKENS = 5000;
export const MAX_QUERY_DEPTH = 16;
export const MAX_ALIASES = 100;
export const MAX_QUERY_COST = 200_000;
export const MAX_OPERATIONS_A_SOCKET = 200;

/** MCP sends a resource whole, in one message. */
export const MAX_RESOURCE_BYTES = 8 * 1024 * 1024;
