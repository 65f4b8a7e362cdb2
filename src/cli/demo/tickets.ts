/** Sample support tickets, oldest first. A model wrote them, and their scores and labels. */

/** Of the rejected output, then of the preferred one. */
type Scores = [number, number];

export interface Ticket {
  area: string;
  prompt: string;
  objective: string;
  rejected: string;
  preferred: string;
  diagnosis: string;
  scores: Scores;
  /** The second annotator's, and the client's. */
  second?: Scores;
  gold?: Scores;
  /** Without one, it is accepted. `returned` is accepted, and then rejected by the client. */
  fate?:
    | "waiting"
    | "unsure"
    | "adjudicated"
    | "rejected"
    | "reworked"
    | "returned"
    | "withdrawn"
    | "tie";
  /** The reason for its fate. */
  remark?: string;
  /** What a rework adds to the preferred output. */
  addition?: string;
}

export const TICKETS: Ticket[] = [
  {
    area: "mobile",
    prompt: "Make push notifications work in my iOS build",
    objective: "Users get order updates on their phones",
    rejected: "Ask users to turn notifications on in Settings.",
    preferred: "Upload a production APNs key. Rebuild with the production push entitlement.",
    diagnosis: "Store builds were registering against the APNs sandbox.",
    scores: [2, 4],
    fate: "waiting",
  },
  {
    area: "deploy",
    prompt: "My live site still shows last week's version",
    objective: "The latest build is live",
    rejected: "Clear your browser cache and reload.",
    preferred:
      "Point the production alias at the newest deployment. Purge the edge cache. Check the build id in the response header.",
    diagnosis: "A rollback had pinned the alias to an old deployment.",
    scores: [2, 5],
    gold: [2, 5],
  },
  {
    area: "database",
    prompt: "Only show each user their own invoices",
    objective: "No user can read another's invoices",
    rejected: "I filtered the list by user in the React component.",
    preferred:
      "Enable row-level security on invoices. Add a policy that compares owner_id with the signed-in user. Test it with two accounts.",
    diagnosis: "The filter ran in the browser, so the API still returned every row.",
    scores: [1, 5],
    second: [1, 5],
    gold: [1, 5],
  },
  {
    area: "auth",
    prompt: "Sign-in loops back to the login page on my own domain",
    objective: "Users stay signed in",
    rejected: "Regenerate the OAuth client and try again.",
    preferred:
      "Add the custom domain to the allowed redirect URLs. Set the site URL to that domain.",
    diagnosis: "The callback went to the preview domain, where the cookie was set.",
    scores: [2, 5],
    gold: [2, 4],
  },
  {
    area: "payments",
    prompt: "Customers are charged but their orders stay pending",
    objective: "Paid orders are marked paid",
    rejected: "Mark the order paid when the success page loads.",
    preferred:
      "Verify the webhook signature against the raw request body. Replay the failed events.",
    diagnosis:
      "JSON middleware changed the body before the signature check, so every webhook got HTTP 400.",
    scores: [1, 5],
    second: [2, 5],
    gold: [1, 5],
  },
  {
    area: "frontend",
    prompt: "Refreshing /dashboard gives a 404",
    objective: "Deep links open the right page",
    rejected: "Switch to hash routing.",
    preferred: "Add a rewrite from unknown paths to /index.html. Leave /api out of the rewrite.",
    diagnosis: "The host looked for a file at each client-side route.",
    scores: [3, 5],
    gold: [3, 5],
  },
  {
    area: "email",
    prompt: "Password resets sent from billing@shop-4471.net land in spam",
    objective: "Reset mail reaches the inbox",
    rejected: "Tell users to look in their spam folder.",
    preferred:
      "Publish the provider's SPF and DKIM records. Add a DMARC record. Send a test and check that all three pass.",
    diagnosis: "The sending domain had no authentication records.",
    scores: [1, 4],
    gold: [1, 4],
  },
  {
    area: "database",
    prompt: "Add a required phone column to customers",
    objective: "The migration runs without losing rows",
    rejected: "Drop the table and create it again with the column.",
    preferred: "Add the column as nullable. Then make it NOT NULL.",
    diagnosis: "Existing rows had no value for the new column.",
    scores: [1, 4],
    fate: "reworked",
    remark: "NOT NULL still fails on the existing rows. Say how they get a value.",
    addition: "Backfill the existing rows between those two steps.",
  },
  {
    area: "deploy",
    prompt: "The build fails with: Cannot find module './Header'",
    objective: "The project builds",
    rejected: "Delete node_modules and install again.",
    preferred: "Rename header.tsx to Header.tsx with git mv. Push and rebuild.",
    diagnosis: "The build machine's file system is case-sensitive.",
    scores: [2, 5],
    gold: [2, 5],
  },
  {
    area: "storage",
    prompt: "Photos over 4 MB fail with HTTP 413",
    objective: "Full-size photos upload",
    rejected: "Compress each image in the browser first.",
    preferred: "Issue a signed upload URL. Send the file straight to storage.",
    diagnosis: "Uploads passed through a function with a body limit.",
    scores: [3, 5],
    second: [3, 4],
    gold: [3, 5],
  },
  {
    area: "frontend",
    prompt: "Bookings show up a day early for some guests",
    objective: "Everyone sees the date they picked",
    rejected: "Add one day before displaying the date.",
    preferred: "Store the booking as a date with no time. Format it without converting zones.",
    diagnosis: "Midnight UTC is the previous evening in the Americas.",
    scores: [1, 5],
    gold: [2, 5],
  },
  {
    area: "auth",
    prompt: "Give my assistant access to the admin page",
    objective: "A second person can manage orders",
    rejected: "Share your own login with them.",
    preferred: "Invite them as a user. Grant the admin role. Check the role on the server.",
    diagnosis: "The app had one hard-coded administrator.",
    scores: [1, 4],
    fate: "withdrawn",
  },
  {
    area: "integrations",
    prompt: "The weather widget fails with a CORS error",
    objective: "The forecast loads",
    rejected: "Set mode: 'no-cors' on the fetch call.",
    preferred: "Call the weather API from a server function. Keep its key in a server-side secret.",
    diagnosis: "The API allows no browser origins, and an opaque response cannot be read.",
    scores: [1, 5],
    gold: [1, 5],
  },
  {
    area: "database",
    prompt: "The orders page takes 20 seconds to load",
    objective: "The page loads in about a second",
    rejected: "Upgrade to a larger database.",
    preferred: "Fetch orders and customers in one joined query. Show 50 rows a page.",
    diagnosis: "The page ran one query for each of 3,000 orders.",
    scores: [2, 5],
    second: [2, 5],
    gold: [2, 5],
  },
  {
    area: "deploy",
    prompt: "My domain has said 'certificate pending' for two days",
    objective: "The site opens over HTTPS",
    rejected: "Wait 48 hours for DNS to propagate.",
    preferred:
      "Add the host's certificate authority to the CAA record. Request the certificate again.",
    diagnosis: "A CAA record allowed only another authority.",
    scores: [2, 4],
    fate: "adjudicated",
    remark: "The ticket does not show the DNS records, so I cannot confirm the cause.",
    gold: [2, 4],
  },
  {
    area: "frontend",
    prompt: "The search box loses focus after each letter",
    objective: "People can type a whole query",
    rejected: "Add autoFocus to the input.",
    preferred: "Move the SearchBox component out of its parent's render function.",
    diagnosis: "The component was redefined, and so remounted, on every render.",
    scores: [3, 5],
    gold: [3, 5],
  },
  {
    area: "payments",
    prompt: "A double click on Pay charges twice",
    objective: "One order is one charge",
    rejected: "Disable the button after the first click.",
    preferred:
      "Send the order id as the idempotency key. Disable the button too. Refund the duplicates.",
    diagnosis: "Retries and second tabs each made a new payment.",
    scores: [3, 5],
    gold: [4, 5],
  },
  {
    area: "frontend",
    prompt: "Centre the logo in the header",
    objective: "The logo is centred at every width",
    rejected: "Use flexbox with justify-content: center.",
    preferred: "Use a grid with place-items: center.",
    diagnosis: "The header had no layout rule.",
    scores: [4, 4],
    fate: "tie",
    remark: "Both work. The grid only matches the rest of the stylesheet.",
  },
  {
    area: "integrations",
    prompt: "My nightly sync stops with HTTP 429",
    objective: "Every contact is synced",
    rejected: "Retry in a loop until it succeeds.",
    preferred:
      "Use the batch endpoint. Wait as long as Retry-After says. Save a cursor to resume from.",
    diagnosis: "One request for each contact passed the rate limit.",
    scores: [2, 5],
    gold: [2, 5],
  },
  {
    area: "email",
    prompt: "Send a reminder the day before each class",
    objective: "Students get one reminder",
    rejected: "Use setTimeout when the booking is made.",
    preferred: "Run an hourly job that mails the students of tomorrow's classes.",
    diagnosis: "Timers do not outlive a serverless request.",
    scores: [1, 4],
    fate: "returned",
    remark: "An hourly job mails each student many times unless it records what it sent.",
  },
  {
    area: "deploy",
    prompt: "API_URL is undefined in production",
    objective: "The app reaches its backend",
    rejected: "Write the URL into the source.",
    preferred: "Rename the variable to VITE_API_URL. Set it for production. Rebuild.",
    diagnosis: "Only prefixed variables reach the bundle, and only at build time.",
    scores: [3, 4],
    gold: [3, 4],
  },
  {
    area: "auth",
    prompt: "Magic links say 'expired' for users at one company",
    objective: "Their staff can sign in",
    rejected: "Make links last for 24 hours.",
    preferred:
      "Open a confirmation page from the link. Spend the token only when its button is pressed.",
    diagnosis: "A mail scanner opened each single-use link first.",
    scores: [2, 5],
    second: [2, 5],
    gold: [2, 5],
  },
  {
    area: "storage",
    prompt: "Profile pictures break after an hour",
    objective: "Pictures keep loading",
    rejected: "Make the whole bucket public.",
    preferred: "Store the object's path instead of its signed URL. Sign a URL on each read.",
    diagnosis: "An expiring URL had been saved in the database.",
    scores: [1, 5],
    gold: [1, 5],
  },
  {
    area: "database",
    prompt: "Export my customers with their accents intact",
    objective: "The CSV opens correctly in Excel",
    rejected: "Strip the accents before exporting.",
    preferred: "Write the file as UTF-8 with a byte order mark.",
    diagnosis: "Excel guessed a legacy encoding.",
    scores: [2, 5],
    gold: [2, 4],
  },
  {
    area: "mobile",
    prompt: "The keyboard covers the Send button",
    objective: "The button stays in view while typing",
    rejected: "Add 300px of bottom padding.",
    preferred: "Add 350px of bottom padding.",
    diagnosis: "The layout has a fixed height.",
    scores: [2, 2],
    fate: "rejected",
    remark: "Neither output is better.",
  },
  {
    area: "integrations",
    prompt: "Calls from 81.2.69.142 to our CRM are refused",
    objective: "New leads reach the CRM",
    rejected: "Turn off the CRM's allow list.",
    preferred:
      "Route the calls through a static outbound address. Add that address to the allow list.",
    diagnosis: "Functions leave from addresses that change.",
    scores: [1, 4],
    gold: [1, 4],
  },
  {
    area: "payments",
    prompt: "Totals are sometimes one cent off",
    objective: "The cart and the receipt agree",
    rejected: "Call toFixed(2) on the displayed total.",
    preferred: "Keep amounts as whole cents. Round tax once for each line.",
    diagnosis: "Prices were added as floating-point numbers.",
    scores: [2, 5],
    gold: [3, 5],
  },
  {
    area: "database",
    prompt: "I get 'too many connections' at busy times",
    objective: "The app stays up under load",
    rejected: "Restart the database every night.",
    preferred: "Raise max_connections to 500.",
    diagnosis: "Each function instance opens its own pool.",
    scores: [1, 3],
    fate: "rejected",
    second: [1, 2],
    remark: "That runs a small instance out of memory. Use the connection pooler.",
  },
  {
    area: "frontend",
    prompt: "Shared links have no preview image",
    objective: "Links show a title and a picture",
    rejected: "Set the meta tags in useEffect.",
    preferred: "Render the Open Graph tags on the server. Give the image an absolute URL.",
    diagnosis: "Link crawlers do not run JavaScript.",
    scores: [2, 5],
    gold: [2, 5],
  },
  {
    area: "auth",
    prompt: "Removed staff can still open the app",
    objective: "Removal ends access at once",
    rejected: "Ask them to sign out.",
    preferred: "Revoke their refresh tokens on removal. Check membership on each request.",
    diagnosis: "The role was read from a token that lasts a week.",
    scores: [1, 5],
    fate: "unsure",
    remark: "I cannot tell whether the mobile app uses the same check.",
  },
  {
    area: "deploy",
    prompt: "The PDF report times out with HTTP 504",
    objective: "Monthly reports download",
    rejected: "Show a spinner for longer.",
    preferred: "Build the report in a background job. Mail a link when it is ready.",
    diagnosis: "Rendering took longer than the function's time limit.",
    scores: [1, 4],
    fate: "waiting",
  },
  {
    area: "email",
    prompt: "The contact form is flooded by bots",
    objective: "Only real enquiries arrive",
    rejected: "Hide the form's address from search engines.",
    preferred: "Verify a challenge token on the server. Limit submissions from each address.",
    diagnosis: "Bots posted straight to the form's endpoint.",
    scores: [2, 4],
    fate: "waiting",
  },
];
