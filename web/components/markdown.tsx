/** Users' Markdown. It becomes React elements and never HTML, so markup in it stays text. */
import markdownIt, { type Token } from "markdown-it";
import { createElement, Fragment, memo, type ReactNode } from "react";

// markdown-it, because a few kilobytes of asterisks can hold other parsers for many seconds.
const parser = markdownIt({ html: false, linkify: false });

const MOST_TOKENS = 20_000;
const DEEPEST = 30;

const Outside = ({ href, children }: { href: unknown; children: ReactNode }) =>
  typeof href === "string" && /^(https?|mailto):/i.test(href) ? (
    <a href={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  ) : (
    children
  );

function leaf(token: Token): ReactNode {
  switch (token.type) {
    case "inline":
      return elementsOf(token.children ?? []);
    case "softbreak":
      return "\n";
    case "hardbreak":
    case "hr":
      return createElement(token.tag);
    case "code_inline":
      return <code>{token.content}</code>;
    case "code_block":
    case "fence":
      return <pre>{token.content}</pre>;
    case "image":
      // Fetching it would tell its owner who is reviewing, and when.
      return (
        <Outside href={token.attrGet("src")}>
          [Image{token.content && `: ${token.content}`}]
        </Outside>
      );
    default:
      return token.content;
  }
}

function branch(opening: Token, children: ReactNode[]): ReactNode {
  const { tag, hidden } = opening;
  const content = createElement(Fragment, null, ...children);
  if (hidden) return content;
  if (tag === "a") return <Outside href={opening.attrGet("href")}>{content}</Outside>;
  if (tag === "ol") return <ol start={Number(opening.attrGet("start") ?? 1)}>{content}</ol>;
  // The page's own headings come first.
  return createElement(
    tag.replace(/\d/, (level) => String(Math.min(Number(level) + 2, 6))),
    null,
    content,
  );
}

function elementsOf(tokens: Token[]): ReactNode {
  const open: { opening: Token; siblings: ReactNode[] }[] = [];
  let children: ReactNode[] = [];
  for (const token of tokens) {
    if (token.nesting === 0) children.push(leaf(token));
    else if (token.nesting === 1) {
      open.push({ opening: token, siblings: children });
      children = [];
    } else {
      const { opening, siblings } = open.pop()!;
      siblings.push(branch(opening, children));
      children = siblings;
    }
  }
  return createElement(Fragment, null, ...children);
}

/** What is too intricate to draw quickly is shown as it was written. */
export const Markdown = memo(({ children }: { children: string }) => {
  const blocks = parser.parse(children, {});
  const all = blocks.flatMap((block) => [block, ...(block.children ?? [])]);
  return all.length > MOST_TOKENS || all.some(({ level }) => level > DEEPEST) ? (
    <div className="text">{children}</div>
  ) : (
    <div className="markdown">{elementsOf(blocks)}</div>
  );
});
