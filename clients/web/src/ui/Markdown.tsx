/** Markdown as elements. No HTML is ever parsed, nothing is fetched, and links are http(s) only. */
import { Lexer, type MarkedToken, type Token } from "marked";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import "./markdown.css";

const DEEPEST = 12;
// Matching these takes time that grows with the square of their number.
const MARKS = /[*_~[`<>]/g;
const MOST_MARKS = 1500;

/** `[[Name#Heading|label]]`. */
export interface WikiLink {
  name: string;
  heading: string;
  label: string;
  raw: string;
  /** It was written `![[…]]`. */
  embed: boolean;
}

/** What a campaign adds to Markdown. */
export interface Dialect {
  link(link: WikiLink): ComponentChildren;
  /** `![name](file:SHA256)`. */
  file(digest: string, name: string): ComponentChildren;
  /** For any text. `literal` is set in code and in what is shown as it was typed. */
  words?(text: string, literal: boolean): ComponentChildren;
  /** Draws a token in its own way, unless it gives undefined. */
  draw?(token: MarkedToken, inside: (tokens: Token[]) => ComponentChildren): ComponentChildren;
  /** The limit on marks holds for each paragraph, and not for the whole. */
  long?: boolean;
}

function wikiLink(inner: string, embed: boolean): WikiLink {
  const [target = "", ...label] = inner.split(/\\?\|/);
  const [name = "", ...headings] = target.split("#").map((part) => part.trim());
  const heading = headings.at(-1) ?? "";
  const plain = [name.split("/").at(-1), heading].filter(Boolean).join(" › ");
  return { name, heading, label: label.join("|").trim() || plain, raw: inner, embed };
}

function wikiToken(source: string) {
  const found = /^!?\[\[([^[\]\n]{1,400})\]\]/.exec(source);
  return found ? { type: "wiki", raw: found[0], text: found[1] } : undefined;
}

const isDense = (text: string) => (text.match(MARKS)?.length ?? 0) > MOST_MARKS;

class CarefulLexer extends Lexer {
  override inlineTokens(text: string, tokens: Token[] = []): Token[] {
    if (!isDense(text)) return super.inlineTokens(text, tokens);
    tokens.push({ type: "text", raw: text, text });
    return tokens;
  }
}

export function tokensOf(text: string, wiki = true): Token[] {
  const extensions = { inline: wiki ? [wikiToken] : [], renderers: {}, childTokens: {} };
  return new CarefulLexer({ gfm: true, breaks: true, extensions }).lex(text);
}

function webAddress(href: string): string | undefined {
  try {
    const url = new URL(href);
    return ["http:", "https:"].includes(url.protocol) ? url.href : undefined;
  } catch {
    return undefined;
  }
}

function drawn(tokens: Token[], depth: number, dialect?: Dialect): ComponentChildren[] {
  return tokens.map((token) => {
    if (depth > DEEPEST) return dialect?.words?.(token.raw, true) ?? token.raw;
    if (token.type === "wiki") return dialect?.link(wikiLink(token.text, token.raw[0] === "!"));
    const own = dialect?.draw?.(token as MarkedToken, (inner) => drawn(inner, depth + 1, dialect));
    return own === undefined ? one(token as MarkedToken, depth + 1, dialect) : own;
  });
}

function one(token: MarkedToken, depth: number, dialect?: Dialect): ComponentChildren {
  const inside = (of: { tokens: Token[] }) => drawn(of.tokens, depth, dialect);
  const words = (text: string, literal = true) => dialect?.words?.(text, literal) ?? text;
  switch (token.type) {
    case "space":
      return null;
    case "paragraph":
      return <p dir="auto">{inside(token)}</p>;
    case "heading":
      // Users' headings would muddle the page's own outline.
      return (
        <p class="heading" dir="auto">
          {inside(token)}
        </p>
      );
    case "blockquote":
      return <blockquote>{inside(token)}</blockquote>;
    case "list": {
      const items = token.items.map((item, index) => (
        <li key={index} dir="auto">
          {inside(item)}
        </li>
      ));
      return token.ordered ? <ol start={Number(token.start)}>{items}</ol> : <ul>{items}</ul>;
    }
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "table":
      return (
        <table>
          {[token.header, ...token.rows].map((cells, row) => (
            <tr key={row}>
              {cells.map((cell, column) =>
                row ? (
                  <td key={column} dir="auto">
                    {inside(cell)}
                  </td>
                ) : (
                  <th key={column} dir="auto">
                    {inside(cell)}
                  </th>
                ),
              )}
            </tr>
          ))}
        </table>
      );
    case "code":
      return <pre dir="auto">{words(token.text)}</pre>;
    case "hr":
      return <hr />;
    case "br":
      return <br />;
    case "strong":
      return <strong>{inside(token)}</strong>;
    case "em":
      return <em>{inside(token)}</em>;
    case "del":
      return <del>{inside(token)}</del>;
    case "codespan":
      return <code>{words(token.text)}</code>;
    case "link":
    case "image": {
      const digest = /^file:([0-9a-f]{64})$/.exec(token.href)?.[1];
      if (digest && dialect) return dialect.file(digest, token.text);
      const href = webAddress(token.href);
      if (!href) return words(token.raw);
      return (
        <a href={href} title={href} target="_blank" rel="noopener noreferrer">
          {token.type === "link" && token.text ? inside(token) : token.text || href}
        </a>
      );
    }
    case "text":
      return token.tokens ? drawn(token.tokens, depth, dialect) : words(token.text, false);
    case "escape":
      return token.text;
    default:
      return words(token.raw);
  }
}

export function elementsOf(text: string, dialect?: Dialect): ComponentChildren {
  if (!dialect?.long && isDense(text)) return text;
  try {
    return drawn(tokensOf(text, Boolean(dialect)), 0, dialect);
  } catch {
    return dialect?.words?.(text, true) ?? text; // nested too deeply to read
  }
}

/** It is drawn again only when `text` or `dialect` is another. */
export function Markdown({ text, dialect }: { text: string; dialect?: Dialect }) {
  const elements = useMemo(() => elementsOf(text, dialect), [text, dialect]);
  return <div class="prose markdown">{elements}</div>;
}
