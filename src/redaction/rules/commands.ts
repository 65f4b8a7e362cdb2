// Passwords that are passed to a program on its command line.
import { allOf, anyOf, matching, regex } from "../finding.js";
import { isCode, isStandIn } from "./values.js";

/** What leads up to the password, by the programs in which it means one. */
const LEADS = {
  "mysql mysqldump mysqladmin mariadb 7za? unrar": "-p",
  "sshpass login mongo mongosh mongodump mongorestore cqlsh": "-p ?",
  "sqlcmd bcp zip unzip ipmitool mosquitto_[ps]ub": "-P ",
  "redis-cli": "-a ",
  "ldap[a-z]{3,6}": "-w ",
  openssl: "(?:-k |pass:)",
  "keytool jarsigner": "-[a-z]{3,9}pass ",
  "gpg2?": "--passphrase ",
  "ssh-keygen": "-[NP] (?=[\"']\\w)",
  htpasswd: String.raw`-[a-zA-Z]{0,4}b[a-zA-Z]{0,4} (?:[^\s|>]{1,100} ){1,2}(?=\S{3,200}(?:\r?\n|$| [|>&]))`,
  smbclient: String.raw`-U [\w.\\/-]{1,64}%`,
  "sqlplus expdp impdp": String.raw`\w{1,30}/(?=\S{1,64}@)`,
};
/** Other arguments, up to the end of the command or of a clause that only mentions the program. */
const BETWEEN = String.raw`(?:(?!; |, | && | \|\|? )[^\n]){0,120}?`;
const IN_PROGRAM = Object.entries(LEADS)
  .map(([programs, lead]) => String.raw`${anyOf(programs)}\b${BETWEEN} ${lead}`)
  .join("|");

const ARGUMENT = regex("g")`
  (?:\b(?<!\.|/(?:lib|log|etc)/)(?:${IN_PROGRAM})
  |\s(?:-u|--user)(?<!\b(?:run|exec)(?: -[\w-]{1,20}){1,6})[ =]["']?[\w.@-]{1,64}:(?!\d+\b)
  |\s--(?:[a-z]{1,12}-){0,2}(?:password|pass|token|secret|api-key)[ ](?=["']|\S{0,40}[\d!@#_]|(?:[a-z]{3,20}-){2})
  |\b(?:net user [\w.-]{1,32} (?!/)|ConvertTo-SecureString (?:-String )?(?=["'])|auth=\(["'][^\s"']{1,64}["'], ?(?=["']))
  |(?:\brequirepass|\bmasterauth|(?:redis|:6379)> AUTH) (?=\S{3,200}(?:\r?\n|$))
  |(?:IDENTIFIED BY|identified by|PASSWORD)[ ](?=')
  )["']?(?!\d+:\d)(?<value>[^\s"'\x60-][^\s"'\x60]{2,200})`;
const PIPED = regex("g")`
  \becho (?:-n )?["']?(?:[\w.-]{1,32}:)?
  (?<value>[^\s"'|]{3,200})(?=["']? ?\| ?(?:sudo -S|(?:sudo )?chpasswd|[^\n|]{0,80}(?:passw(?:or)?d|token|secret)[^\n|]{0,20}-stdin))`;

const isLiteral = (value: string) => !isStandIn(value) && !isCode(value);

export const commands = allOf(
  matching("PASSWORD", ARGUMENT, isLiteral),
  matching("PASSWORD", PIPED, isLiteral),
);
