// Private keys, connection strings, URLs that grant access, and strings that can only be secrets.
import { allOf, anyOf, isAt, matching, regex } from "../finding.js";
import { isStandIn, looksRandom } from "./values.js";

// A pasted key is often cut short, so the body is read line by line and the footer is optional.
const GAP = String.raw`(?:[\s>"'+,]|\\[nr]){1,40}`;
const PRIVATE_KEY = regex("g")`
  -{4,5} ?BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}
  (?:(?:${GAP})?(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{1,100}|[A-Za-z0-9+/=]{16,4096}(?:\.{3}|…)?)){0,2000}
  (?:[^-]{0,200}-{4,5} ?END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5})?`;
const OTHER_PRIVATE_KEY = regex("g")`
  AGE-SECRET-KEY-1[A-Z0-9]{20,}
  |LS0tLS1CRUdJTi[A-Za-z0-9+/=]{40,}
  |PuTTY-User-Key-File-\d:(?:(?!PuTTY-)[^]){0,8000}?Private-MAC: \w+`;

/** The rest of a URL, less the punctuation of the sentence around it. */
export const URL_REST = String.raw`(?:(?:[.,;:!?)*]|\](?!\()){0,4}[^\s"'<>\x60\\|.,;:!?)\]*\u2018-\u201f\u3000-\u9fff\ud800-\udfff\uff00-\uffef]){0,4000}`;

const DATABASE = anyOf(String.raw`
  postgres(?:ql)? mysql2? mariadb mongodb rediss? amqps? mssql sqlserver oracle clickhouse cockroachdb
  snowflake neo4j bolt cassandra couchbase libsql prisma nats mqtts? kafka ldaps? smtps? s?ftp cloudinary
`);
const DATABASE_URL = regex("gi")`
  \b(?:jdbc:)?${DATABASE}(?:\+\w{1,12})?://${URL_REST}|\bjdbc:oracle:${URL_REST}`;
const URL_WITH_PASSWORD = regex("gi")`
  \b[a-z][a-z0-9+]{1,20}://[^\s/:@"']{0,100}:[^\s/"']{1,200}@${URL_REST}`;
const LOCAL_HOST = /^(?:localhost|127\.0\.0\.1|[a-z_]+|[$<{[][^/]*)?(?::\w*)?(?:[/?]|$)/i;

function opensSomething(url: string): boolean {
  const rest = url.slice(url.indexOf("//") + 2);
  const at = rest.lastIndexOf("@");
  const password = /^[^:]*:(.+)@/.exec(rest.slice(0, at + 1))?.[1];
  return (password !== undefined && !isStandIn(password)) || !LOCAL_HOST.test(rest.slice(at + 1));
}

const KEYWORD_STRING = regex("gi")`
  \b(?:Server|Data Source|Host|Driver|DefaultEndpointsProtocol|Endpoint|AccountEndpoint)=[^;\n"']{1,200}
  (?:;[ ]?[a-z ]{2,30}=[^;\s"']{1,400}){1,20}`;

const WEBHOOK_PATH = anyOf(String.raw`
  hooks\.slack\.com/(?:services|workflows|triggers)/ (?:\w{1,10}\.)?discord(?:app)?\.com/api/webhooks/
  [\w-]{1,63}\.webhook\.office\.com/ outlook\.office\.com/webhook/ hooks\.zapier\.com/hooks/
  hook\.(?:\w{1,10}\.)?(?:make|integromat)\.com/ chat\.googleapis\.com/v1/spaces/ webhook\.site/
  api\.vercel\.com/v1/integrations/deploy/ api\.netlify\.com/build_hooks/ maker\.ifttt\.com/trigger/
  api\.telegram\.org/bot [0-9a-f]{32}@
`);
const SIGNATURE = /[?&](?:x-amz-signature|x-goog-signature|signature|sig|hmac)=[\w%+/~-]{8}/i;

export const secrets = allOf(
  matching("PRIVATE_KEY", PRIVATE_KEY, (key) => /[A-Za-z0-9+/]{12}|END /.test(key)),
  matching("PRIVATE_KEY", OTHER_PRIVATE_KEY),
  matching("CONNECTION_STRING", DATABASE_URL, opensSomething),
  matching("CONNECTION_STRING", URL_WITH_PASSWORD, opensSomething),
  matching("CONNECTION_STRING", KEYWORD_STRING, (value) =>
    /(?:password|pwd|key)=[^$<{]/i.test(value),
  ),
  matching("SECRET_URL", regex("g")`(?:https?://|(?<![\w./-]))${WEBHOOK_PATH}\w${URL_REST}`),
  matching("SECRET_URL", regex("g")`https?://${URL_REST}`, (url) => SIGNATURE.test(url)),
  matching("SECRET", /\bwhsec_[\w+/=-]{8,}/g, (secret) => !isStandIn(secret)),
  matching("PASSWORD", /\$(?:2[abxy]|argon2(?:id|i|d)|scrypt|apr1|[156y])\$[\w$=,+/.]{19,}[\w/]/g),
);

const AFTER_PUBLIC_CUE = regex("iy")`(?<=
  (?:base64,|(?:ssh-\w{1,12}|nistp\d{3}) |sha\d{1,3}:|(?:integrity|checksum|digest|hash|etag|nonce|cursor|(?:request|trace|build|correlation)[ _-]?id)\W{1,5})
)`;

/** Mixed-case noise with no known format or cue. Hexadecimal is left: it is usually a hash. */
export const randomStrings = matching(
  "SECRET",
  /(?<![\w+/.-])[\w+/-]{24,}={0,2}/g,
  (value, text, { start, end }) =>
    [/[a-z]/, /[A-Z]/, /\d/].every((kind) => kind.test(value)) &&
    !/^(?:sha\d+-|req_|\/)/.test(value) &&
    !isAt(text, start, AFTER_PUBLIC_CUE) &&
    !isAt(text, end, /\.(?:js|css|map|png|svg)\b/y) &&
    looksRandom(value.slice(0, 200)),
);
