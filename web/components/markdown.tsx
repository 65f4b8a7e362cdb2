/** Users' Markdown. It becomes React elements and never HTML, so markup in it stays text. */
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";

// Parsing is slower than linear on some input, and it blocks the page.
const MAX_CHARACTERS = 20_000;

const Outside: Components["a"] = ({ href, children }) =>
  /^(https?|mailto):/i.test(href ?? "") ? (
    <a href={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  ) : (
    <span>{children}</span>
  );

const COMPONENTS: Components = {
  a: Outside,
  // Fetching an image would tell its owner who is reviewing, and when.
  img: ({ src, alt }) => <Outside href={src}>[Image{alt && `: ${alt}`}]</Outside>,
  input: ({ checked }) => (checked ? "☑" : "☐"),
  // The page's own headings come first.
  h1: "h3",
  h2: "h4",
  h3: "h5",
  h4: "h6",
  h5: "h6",
};

export const Markdown = ({ children }: { children: string }) =>
  children.length > MAX_CHARACTERS ? (
    <div className="text">{children}</div>
  ) : (
    <div className="markdown">
      <ReactMarkdown remarkPlugins={[remarkGfm]} components={COMPONENTS}>
        {children}
      </ReactMarkdown>
    </div>
  );
