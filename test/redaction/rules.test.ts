import { expect, test } from "vitest";
import { fakeKeys, readCases } from "../../bench/redaction-cases.js";
import { score } from "../../bench/redaction-score.js";
import { redact } from "../../src/redaction/redact.js";

interface Case {
  text: string;
}

const development = readCases("development");
const heldOut = readCases("held-out");

test("the development cases are removed whole, but for the known misses", () => {
  const cases: Case[] = [
    development.personal,
    development.passwords,
    development.identifiers,
  ].flat();
  const missed = cases.filter((one) => score(redact, [one]).recall < 1);
  expect(missed.map(({ text }) => text)).toEqual(["Name: Sunny Day"]);
});

test("the clean development lines stay, but for the known false alarms", () => {
  const removed = (development.clean as Case[]).flatMap(({ text }) =>
    redact(text).spans.map(({ start, end }) => text.slice(start, end)),
  );
  expect(removed).toEqual(["Elysia", "Luxon", "Monte Carlo", "htmx.org", "Dallas", "Virginia"]);
});

// Floors only: a rule written for one of these cases would spoil the published figures.
test("the held-out cases meet the targets", () => {
  expect(score(redact, heldOut.personal).recall).toBeGreaterThanOrEqual(0.88);
  expect(score(redact, heldOut.passwords).recall).toBeGreaterThanOrEqual(0.9);
  expect(score(redact, Object.values(heldOut).flat()).precision).toBeGreaterThanOrEqual(0.93);
  expect(score(redact, heldOut.clean).damage).toBeLessThanOrEqual(0.1);
});

test("a key in a known format is removed whole, with no cue and nothing beside it", () => {
  const keys = [1, 2, 3, 4, 5].flatMap(fakeKeys);
  const isRemoved = ({ text }: Case) =>
    /^I pasted \[\w+\] and it failed\.$/.test(redact(text).text);
  expect(keys.filter((key) => !isRemoved(key))).toEqual([]);
});

test.each([
  ["https://fernhill.org/api/v1/health", "https://[DOMAIN_1]/api/v1/health"],
  ["https://fernhill.org/w/zentrix", "[URL_1]"],
  ["https://vercel.com/fernhill/shop/settings", "https://vercel.com/[PROJECT_ID_1]/settings"],
  ["git@github.com:vercel/next.js.git", "git@github.com:[PROJECT_ID_1].git"],
  ["git@gitlab.com:fernhill/web/shop.", "git@gitlab.com:[PROJECT_ID_1]."],
  ["Set-Cookie: a=x81; Path=/; HttpOnly", "Set-Cookie: a=[COOKIE_1]; Path=/; HttpOnly"],
  ["/Users/deepak/app/index.js:10:3", "/Users/[USERNAME_1]/app/index.js:10:3"],
  ["Visit 12 Main St. Then run the build.", "Visit [ADDRESS_1]. Then run the build."],
  [`token=${"9f".repeat(400)}&page=2`, "token=[TOKEN_1]&page=2"],
])("what is around a value survives (%#)", (text, expected) => {
  expect(redact(text).text).toBe(expected);
});

test.each([
  ["a name and a value as two properties", '<add key="ApiSecret" value="«b81kd0zzq7»" />'],
  ["an element named by an attribute", '<entry key="db.password">«tulip»</entry>'],
  ["an element's text", "<password>«Nexus!2020»</password>"],
  ["a YAML block", "password: |\n  «blockScalar1»"],
  ["a setter", 'pool.setPassword("«tulip»");'],
  ["a fallback", "process.env.JWT_SECRET || '«fallback-s3cret»'"],
  ["a name with a qualifier", "API_TOKEN_STAGING=«a81kd92kf0s1»"],
  ["a vendor's key", "ACME_KEY=«kq81ms02la»"],
  ["a program's own flag", "ldapsearch -x -w «tulips»"],
  ["a password piped in", "echo 'deploy:«tulips»' | chpasswd"],
  ["a last argument", "rabbitmqctl add_user app «R4bb1tPw»"],
  ["an argument in code", 'smtp.login("noreply", "«Smtp9Login3»")'],
  ["a directive", "masterauth «r3pl1ca»"],
  ["a password far from its cue", "I reset it to «Purple#Rain84» and cannot sign in."],
  ["a reply", "What's the password?\n«h0rseBattery»"],
  ["a passphrase", "I set the password to «otter-maple-drum» yesterday"],
  ["a well-known password", "password «letmein» doesn't work"],
  ["a secret that a person chose", "the secret is «OpenSesame42»"],
  ["a quoted secret", 'The secret is "«open sesame»".'],
  ["a signing secret", "jwt.sign(payload, '«shhh-very-secret»')"],
  ["a client secret made of words", "client_secret: «otter-maple-drum»"],
  ["a name that starts with its kind", "SECRET_ACCESS=«kq81ms02la»"],
  ["a key before its cue", "I'm passing «7f3a9c2e1b8d4f60a5c7» as the API key."],
  ["a security answer", "security answer: «blue whale»"],
  ["a code with letters", "the access code is «AB12CD»"],
  ["a reset link", "GET /reset/«9f86d081884c7d659a2feaa0c55ad015»"],
  ["a password with an open bracket", "cPanel password - «Qz4(mw81Tk»"],
  ["a connection's argument", 'mysqli_connect("localhost", "shop", "«t1llR0ll»")'],
  ["a pair of credentials", 'requests.get(url, auth=("ci", "«tulips»"))'],
  ["a positional password", "htpasswd -bc .htpasswd staging «tulips»"],
  ["a server's directive", "requirepass «tulips»"],
  ["a password after its user", "login deploy password «tulipfield»"],
  ["an app password", "smtp_pass: «qhzt wkfe bnru xoap»"],
  ["a word used as a password", "I tried «marigold» as my password"],
  ["what lets someone in", "Enter «openingsoon» to view. It unlocks with «ledger2023»."],
  ["a salt with spaces", "define('AUTH_KEY', '«x8!kd 02la#kq»');"],
  ["a password in a form's row", "| Password | «tulip77» |\n| Plan | Pro |"],
  ["a coined user name", "User «mchen» renamed the account from «pixelwitch» to «mchen2»."],
  ["a handle on a service", "Docker Hub ID: «tkowal»"],
  ["a Canadian number", "My SIN is «046 454 286»"],
  ["a user in a log", "Accepted publickey for «tkowal» from 127.0.0.1"],
  ["a chat's speaker", "[10:42] «anders»: it is down"],
  ["a bare signature", "The export fails.\n\n«Sizwe»"],
  ["a surname first", "To: «Hill, Summer»"],
  ["a surname's particles", "Meeting with «van der Merwe» moved."],
  ["a name before a pronoun", "«Oyelaran» restarted the server and he left."],
  ["a name listed with another", "Both «Takumi» and «Lindiwe» use the API."],
  ["a name under a Japanese label", "氏名：«佐藤 花子»"],
  ["a street before a postcode", "«Unter den Linden 77, 10117 Berlin»"],
  ["an address with no street", "«House 12, Road 5, Dhanmondi, Dhaka 1205»"],
  ["a Japanese address", "«〒100-0005 東京都千代田区丸の内1-9-1»"],
  ["a postcode in prose", "my zip is «30301»"],
  ["coordinates", "lat/long «48.85837, 2.29448»"],
  ["an area code before a slash", "Tel. «030 / 2345 6789»"],
  ["a birth date in German", "Geburtsdatum: «12.03.1985»"],
  ["a bank's code", "BIC «DEUTDEFF500»"],
  ["no component after auth or token", "The auth gateway2 logs say token Worker3 expired."],
  ["no way of signing in", "Enter credentials to log in, and use bcrypt as the password hash."],
  ["no generic type", "token: Promise<string>"],
  ["no system user", "username=admin, and user nginx cannot write"],
  ["no search base", "ldapsearch -b dc=corp"],
  ["no label or greeting", "Bonjour, IBAN «GB82 WEST 1234 5698 7654 32»"],
  ["no eponym", "Run a Monte Carlo simulation with the Adam optimizer."],
  ["no description of a password", "The password is URL-encoded in the DSN."],
  ["no version near a password", "Password reset fails on Win11 and v2.4.1-rc1."],
  ["no notation near a login", "Login fails at AuthService$1.run with react@18."],
  ["no version of four numbers", "Upgraded from 11.2.0.4 to 12.1.0.2."],
  ["no folder or port", "PWD=/srv docker login && docker run -p 8080:80 app"],
])("finds %s", (_, marked) => {
  const { text } = redact(marked.replace(/[«»]/g, ""));
  expect(text.replace(/\[[A-Z_]+\d+\]/g, "«»")).toBe(marked.replace(/«.*?»/g, "«»"));
});

test("an address is found however far into a text it stands", () => {
  const filler = "It failed again. ".repeat(100);
  expect(redact(`${filler}Visit 12 Main St. ${filler}Or 48 Harcourt Road.`).text).toBe(
    `${filler}Visit [ADDRESS_1]. ${filler}Or [ADDRESS_2].`,
  );
});

// A rule that took quadratic time would not finish these within the runner's limit.
test.each(["a", "1", "@", "A", "a.", "a-", " ", "😀"])("a megabyte of %j passes", (unit) => {
  expect(redact(unit.repeat(1_000_000 / unit.length)).spans).toEqual([]);
});

test.each([
  ".login-button { color: #1A73e8; background:#F5f5f5 }",
  "wget localhost/x.zip -P /tmp/downloads",
  "openssl version; curl -k https://localhost:8443/health",
  "unzip app.zip && cp -P link dest",
  'echo "SELECT" | sqlfluff lint --stdin-filename a.sql',
  "docker run --rm --user www-data:www-data nginx",
  "find /var/lib/mysql -type f -print",
  "login fails, so run mkdir -p build/output",
])("%s holds no password", (text) => {
  expect(redact(text).text).toBe(text);
});
