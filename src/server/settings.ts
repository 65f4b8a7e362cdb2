import { resolve } from "node:path";
import { z } from "zod";
import { DEFAULT_MODELS } from "../engine/language/models.js";
import { EFFORTS } from "../engine/language/shape.js";
import { issuerUrl, type SignInOptions } from "../services/issuer.js";

/** The server cannot start. Its message is one line for the operator. */
export class StartError extends Error {}

const MIB = 1024 * 1024;

const whole = (min: number, max: number) => {
  const error = `must be a whole number from ${min} to ${max}`;
  return z
    .string()
    .regex(/^\d+$/, error)
    .transform(Number)
    .pipe(z.number().min(min, error).max(max, error));
};

const jsonOf = <Shape extends z.ZodType>(shape: Shape, example: string) =>
  z.string().transform((text, parsing): z.output<Shape> => {
    try {
      return shape.parse(JSON.parse(text));
    } catch {
      parsing.addIssue(`must be JSON such as ${example}`);
      return z.NEVER;
    }
  });

const commaSeparated = z.string().transform((list) => list.split(",").map((item) => item.trim()));

const LOG_LEVELS = ["debug", "info", "warn", "error", "silent"] as const;

const environment = z.object({
  PORT: whole(0, 65_535).default(4000),
  HOST: z.string().default("127.0.0.1"),
  DATABASE_URL: z.string().optional(),
  EMPANEL_DATA_DIR: z.string().default(".empanel"),
  EMPANEL_OPERATOR_TOKEN: z
    .string()
    .regex(/^[!-~]{16,}$/, "must be at least 16 ASCII characters, with no spaces")
    .optional(),
  EMPANEL_TOKEN_KEY: z.string().min(32, "must be at least 32 characters").optional(),
  EMPANEL_MAX_LIVE_CLAIMS: whole(1, 1_000_000).default(25),
  EMPANEL_MAX_ARTIFACT_BYTES: whole(1, 2047 * MIB).default(256 * MIB),
  EMPANEL_MAX_USER_STREAMS: whole(1, 1_000_000).default(10_000),
  EMPANEL_MAX_ANONYMOUS_STREAMS: whole(0, 1_000_000).default(1000),
  EMPANEL_EVENT_RETENTION_DAYS: whole(1, 36_500).default(30),
  EMPANEL_MODELS: jsonOf(
    z.record(z.string(), z.array(z.enum(EFFORTS))),
    '{"model-id": ["low", "high"]}',
  ).optional(),
  ANTHROPIC_API_KEY: z
    .string()
    .regex(/^[!-~]+$/, "must be ASCII characters, with no spaces")
    .optional(),
  ANTHROPIC_BASE_URL: z.url({ protocol: /^https?$/, error: "must be an HTTP(S) URL" }).optional(),
  EMPANEL_HOSTED_CONCURRENCY: whole(1, 256).default(4),
  EMPANEL_HOSTED_TEXT_BYTES: whole(1, 16 * MIB).default(400_000),
  EMPANEL_WEBHOOK_NETWORKS: commaSeparated
    .pipe(
      z.array(z.union([z.cidrv4(), z.cidrv6()], "must be networks such as 10.1.0.0/16,::1/128")),
    )
    .default([]),
  EMPANEL_OIDC_ISSUER: issuerUrl.optional(),
  EMPANEL_OIDC_AUDIENCE: z.string().optional(),
  EMPANEL_OIDC_CLIENT_ID: z.string().optional(),
  EMPANEL_ALLOWED_HOSTS: commaSeparated
    .pipe(
      z.array(
        z
          .string()
          .toLowerCase()
          .regex(/^([\w.-]+|\[[\da-f:]+\])$/, "must be names such as example.com, with no port"),
      ),
    )
    .default([]),
  EMPANEL_CORS_ORIGINS: commaSeparated
    .pipe(
      z.array(
        z
          .string()
          .refine(
            (origin) => /^https?:/.test(origin) && URL.parse(origin)?.origin === origin,
            "must be origins with no path, such as https://app.example.com,http://localhost:5173",
          ),
      ),
    )
    .default([]),
  EMPANEL_LOG_LEVEL: z.enum(LOG_LEVELS, `must be one of ${LOG_LEVELS.join(", ")}`).default("info"),
});

function signInOptionsOf({
  EMPANEL_OIDC_ISSUER: issuer,
  EMPANEL_OIDC_AUDIENCE: audience,
  EMPANEL_OIDC_CLIENT_ID: clientId,
}: z.output<typeof environment>): SignInOptions | undefined {
  if (issuer && audience) return { issuer, audience, clientId };
  if (!issuer && !audience && !clientId) return undefined;
  throw new StartError("Single sign-on needs both EMPANEL_OIDC_ISSUER and EMPANEL_OIDC_AUDIENCE.");
}

export type Settings = ReturnType<typeof readSettings>;

/** An empty variable counts as not set. */
export function readSettings(variables: Record<string, string | undefined>) {
  const parsed = environment.safeParse(
    Object.fromEntries(Object.entries(variables).filter(([, value]) => value)),
  );
  if (!parsed.success) {
    throw new StartError(
      parsed.error.issues.map(({ path, message }) => `${String(path[0])} ${message}.`).join(" "),
    );
  }
  const env = parsed.data;
  return {
    port: env.PORT,
    host: env.HOST,
    databaseUrl: env.DATABASE_URL,
    dataDir: resolve(env.EMPANEL_DATA_DIR),
    operatorToken: env.EMPANEL_OPERATOR_TOKEN,
    tokenKey: env.EMPANEL_TOKEN_KEY,
    maxLiveClaims: env.EMPANEL_MAX_LIVE_CLAIMS,
    maxArtifactBytes: env.EMPANEL_MAX_ARTIFACT_BYTES,
    maxUserStreams: env.EMPANEL_MAX_USER_STREAMS,
    maxAnonymousStreams: env.EMPANEL_MAX_ANONYMOUS_STREAMS,
    eventRetentionDays: env.EMPANEL_EVENT_RETENTION_DAYS,
    models: { ...DEFAULT_MODELS, ...env.EMPANEL_MODELS },
    anthropicApiKey: env.ANTHROPIC_API_KEY,
    anthropicBaseUrl: env.ANTHROPIC_BASE_URL,
    hostedConcurrency: env.EMPANEL_HOSTED_CONCURRENCY,
    hostedTextBytes: env.EMPANEL_HOSTED_TEXT_BYTES,
    webhookNetworks: env.EMPANEL_WEBHOOK_NETWORKS,
    signIn: signInOptionsOf(env),
    allowedHosts: env.EMPANEL_ALLOWED_HOSTS,
    corsOrigins: env.EMPANEL_CORS_ORIGINS,
    logLevel: env.EMPANEL_LOG_LEVEL,
  };
}
