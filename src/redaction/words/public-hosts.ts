import { setOf } from "../finding.js";
import { getDomain, parse } from "./packaged.js";
import { isOrdinary, isProduct, isTechnical } from "./lexicon.js";

/** Vendors, registries, references and mail providers: naming one points at no customer. */
const PUBLIC_DOMAINS = setOf(`
  1password.com airbnb.com amazonaws.com android.com aol.com archive.org arxiv.org asp.net auth0.com
  bbc.co.uk bbc.com bitbucket.org bootcss.com caniuse.com cloudinary.com cnn.com codecov.io
  codepen.io codesandbox.io coveralls.io cppreference.com crates.io css-tricks.com datadoghq.com
  dev.to digicert.com digitalocean.com discord.com discord.gg djangoproject.com dnschecker.org
  docs.rs doi.org dropbox.com ebay.com ecma-international.org elastic.co eslint.org example.com
  example.net example.org expressjs.com facebook.com fb.me fly.io freecodecamp.org gcr.io
  getbootstrap.com ghcr.io git-scm.com github.blog github.com githubusercontent.com gitlab.com
  gmail.com gmx.de gnu.org go.dev godaddy.com goo.gl google.com googleapis.com googlemail.com
  googletagmanager.com graphql.org gstatic.com hashicorp.com hotmail.com httpbin.org hubspot.com
  huggingface.co iana.org ibm.com icloud.com ietf.org imdb.com instagram.com jestjs.io jetbrains.com
  jquery.com jsdelivr.net jsfiddle.net json-schema.org json.org jsr.io jwt.io k8s.io kernel.org
  letsencrypt.org linkedin.com live.com man7.org medium.com microsoft.com microsoftonline.com
  mongodb.com mozilla.org namecheap.com nestjs.com netflix.com nextjs.org nist.gov nodejs.org
  notion.so npmjs.com npmjs.org nuget.org numpy.org nytimes.com office.com office365.com openai.com
  opencollective.com openjdk.org opensource.org openssl.org outlook.com owasp.org packagist.org
  php.net pnpm.io prettier.io proton.me protonmail.com pypi.org pytorch.org quay.io rabbitmq.com
  railway.com reactjs.org readthedocs.io regex101.com render.com resend.com rfc-editor.org
  rollupjs.org ruby-lang.org rubygems.org rubyonrails.org rust-lang.org schema.org semver.org
  sendgrid.com sendgrid.net serverfault.com shields.io socket.io spring.io sqlite.org ssllabs.com
  stackblitz.com stackexchange.com stackoverflow.com superuser.com t.me tailwindcss.com tanstack.com
  tc39.es tensorflow.org tiktok.com twitter.com typescriptlang.org unpkg.com unsplash.com vb.net
  vercel-dns.com visualstudio.com vitejs.dev vuejs.org w3.org w3schools.com web.dev whatsapp.com
  whatwg.org wikimedia.org wikipedia.org wordpress.org x.com yahoo.com yarnpkg.com yelp.com
  youtu.be youtube.com zoom.us domain.com yourdomain.com mydomain.com yoursite.com mysite.com js.org
  aka.ms mitre.org deno.land esm.sh cdnjs.com jsdelivr.com travis-ci.org travis-ci.com openapis.org csswg.org 12factor.net eclipse.org brew.sh cloudfront.net azurewebsites.net herokuapp.com myshopify.com github.io pages.dev workers.dev
`);

/** Vendors that give each customer a subdomain, so that only their own subdomains are public. */
const TENANT_DOMAINS = setOf(`
  amazonaws.com atlassian.net auth0.com azure.com azurewebsites.net cloudfront.net firebase.com
  github.io herokuapp.com medium.com myshopify.com netlify.app netlify.com okta.com pages.dev
  replit.app replit.dev salesforce.com sentry.io slack.com squarespace.com supabase.co vercel.app
  webflow.io workers.dev zendesk.com zoom.us
`);
const VENDOR_SUBDOMAIN =
  /^(?:|www|api|app|docs?|developers?|help|support|status|portal|login|hooks|(?:s3|sts|ec2|sqs|sns|lambda|dynamodb)(?:\.[a-z]{2}-[a-z]+-\d)?)$/;

const isSoftwareName = (name: string) =>
  isProduct(name) || (isTechnical(name) && !isOrdinary(name) && !/^(?:acme|myapp)$/.test(name));

export function isPublicHost(host: string): boolean {
  const { domain, domainWithoutSuffix, subdomain, publicSuffix } = parse(host);
  if (!domain) return false;
  if (TENANT_DOMAINS.has(domain)) return VENDOR_SUBDOMAIN.test(subdomain ?? "");
  if (PUBLIC_DOMAINS.has(domain)) return true;
  return (
    isSoftwareName(domainWithoutSuffix?.replace(/-?(?:js|lang)$/, "") ?? "") &&
    /^(?:com|org|io|dev|net|ai|sh|build)$/.test(publicSuffix ?? "") &&
    getDomain(host, { allowPrivateDomains: true }) === domain
  );
}
