import { setOf } from "../finding.js";

/** Products and technical eponyms that read like people. Alone, they are not taken for names. */
export const PRODUCTS = setOf(`
  ada adobe airtable alexa algolia alpine amazon angular ansible anthropic apache apollo apple argo
  arial asana astro athena atlas atlassian aurora axios azure babel bard bayes bazel bezier bing
  blazor boole brave brotli bun caddy calendly calibri canva cassandra celery chai chakra chrome
  claude clerk cloudflare codex cognito cohen copilot cordova coursera crystal cypress dart datadog
  debian deno dijkstra django docker drizzle drupal duolingo elixir elm ember erlang etsy euler
  excel expo fargate fastify fastly fedora fibonacci figma firebase flask flutter fourier gatsby
  gauss gemini gin godot golang gradle grafana grammarly groovy gunicorn haskell hasura helm
  helvetica heroku hono hudson hugo huffman intel intercom ionic jaeger jamstack jasmine java jekyll
  jenkins jest jetty jinja jira joi joomla julia jupyter kafka karma keras kibana klarna klaviyo koa
  kotlin kubernetes lambda laravel lerna levenshtein linus linux llama lodash loki lottie lua lucene
  mac macbook magento mailchimp mailgun mariadb markdown markov maven mercurial mistral mocha monaco
  mongo mongoose monterey moodle mysql nagle neon netlify nexus nginx nuxt okta ollama opus oracle
  pandas pascal paypal perl phoenix pinia pino pinterest playwright poisson postgres postgresql
  postman preact prisma prometheus puma puppeteer python quora rails react reddit redis redux remix
  replit roboto ruby rust safari salesforce sass scala selenium sentry sequelize shopify sidekiq
  sierra sinatra sinon siri slack snyk sonnet sonoma sphinx splunk spotify squarespace stripe
  supabase svelte swagger swift symfony tailwind tauri terraform tesla tomcat traefik travis trello
  turing twilio ubuntu unicode uvicorn vagrant ventura vercel verdana vite vitest vue webflow webpack
  winston wix xero yarn yoga yup zapier zelle zendesk zod zoho zustand
`);
