/** A page's Markdown, with its links, tags, dice, callouts and secret passages. */
import type { MarkedToken, Token } from "marked";
import { type ComponentChildren, createElement } from "preact";
import { useMemo } from "preact/hooks";
import { ShownPicture } from "../../kit/Talk";
import type { Target } from "../../protocol";
import { isPdf } from "../../session/journal";
import { useTable, useView } from "../../session/table";
import { Tag } from "../../ui/Card";
import { useWork } from "../../ui/hooks";
import { Icon } from "../../ui/Icon";
import { lazily } from "../../ui/lazily";
import { type Dialect, elementsOf, tokensOf, type WikiLink } from "../../ui/Markdown";
import { titled } from "../../ui/words";
import { diceCommand, PageTable, RollButton } from "./Rolls";
import { type Page, useMayAct, useOpener, usePage, whoReads } from "./reading";
import {
  anchorOf,
  calloutIn,
  DICE,
  formulaIn,
  frontMatterOf,
  isBlock,
  isDice,
  PLACEHOLDER,
  sectionOf,
  withPlaceholders,
} from "./syntax";

const Pdf = lazily(async () => (await import("./Pdf")).Pdf);

// Each alternative is one group: a secret passage's number, marked words, a tag, dice, and a footnote's name.
const SPECIAL = new RegExp(
  String.raw`${PLACEHOLDER.source}|==([^=\n]{1,500})==|(?:^|\B)#([\p{L}\p{N}_/-]+)|\b(${DICE.source})(?!\w)|\[\^([\w-]{1,40})\]:?`,
  "gu",
);
const BLOCK_NAME = /(?:^| )\^[a-z\d-]+$/i;
const MOST_EMBEDS = 20;

export interface TextProps {
  page: Page;
  /** Set where another page shows this one: the heading whose section it shows, or "" for all. */
  embedded?: string;
  /** Is given the name in a link that leads nowhere, if this seat may begin that page. */
  onMissing?(name: string): void;
}

const folded = (name: string) => name.normalize("NFKC").toLowerCase();

function PageLink(props: TextProps & { link: WikiLink; target?: Target; secret: boolean }) {
  const { page, link, target, secret, onMissing } = props;
  const { open } = useOpener();
  const formula = formulaIn(link.raw);
  const id = link.name ? target?.id : page.target.id;
  if (target?.kind === "table" || (formula && !target)) {
    const command = target ? { type: "roll_table", table: id } : diceCommand(formula ?? "");
    return (
      <RollButton command={command} secret={secret}>
        {target ? link.label : formula}
      </RollButton>
    );
  }
  if (!id && !onMissing) return <>{link.label}</>;
  return (
    <button
      type="button"
      class={`wiki-link ${id ? "" : "missing"}`}
      title={id ? undefined : "Begin this page"}
      onClick={() => (id ? open(id, link.heading) : onMissing?.(link.name))}
    >
      {link.label}
    </button>
  );
}

/** Its text is fetched as the reader may see it, like that of any page. */
function Embed(props: { id: string; heading: string; children: ComponentChildren }) {
  const page = usePage(props.id).value;
  const view = useView();
  return (
    <span class="page-embed">
      <span class="row">
        {props.children}
        {page?.target.secret && (
          <Tag tone="secret">{whoReads(view, page.target, page.readers)}</Tag>
        )}
      </span>
      {page && <PageText page={page} embedded={props.heading} />}
    </span>
  );
}

export function TagButton({ tag }: { tag: string }) {
  const { showTag } = useOpener();
  return (
    <button type="button" class="page-tag" onClick={() => showTag(tag)}>
      #{tag}
    </button>
  );
}

function Secret(props: { page: Page; index: number; children: ComponentChildren }) {
  const { page, index, children } = props;
  const table = useTable();
  const { seats } = useView();
  const { busy, run } = useWork();
  const { owner = "", passage } = page.parts[index] ?? {};
  const hasReaders = !page.target.secret || page.readers.length > 0;
  const mayReveal = useMayAct() && typeof passage === "number" && hasReaders;
  const command = {
    type: "reveal_passage",
    note: page.target.id,
    revision: page.revision,
    passage,
  };
  const whose = owner === "gm" ? "Secret" : `${seats[owner]?.name}'s secret`;
  return (
    <span class={`page-secret ${isBlock(page.parts, index) ? "block" : ""}`}>
      <span class="secret-label">
        <Icon name="lock" />
        <span class={isBlock(page.parts, index) || owner !== "gm" ? "" : "unseen"}>
          {page.target.kind === "npc" ? "The GM's notes" : whose}
        </span>
      </span>
      {children}
      {mayReveal && (
        <button
          type="button"
          class="reveal"
          aria-disabled={busy}
          onClick={() => run(() => table.reporting(table.perform(command)))}
        >
          <Icon name="eye" /> Reveal
        </button>
      )}
    </span>
  );
}

function inline(text: string, inside: (tokens: Token[]) => ComponentChildren) {
  const [first] = tokensOf(text);
  return first?.type === "paragraph" ? inside(first.tokens ?? []) : text;
}

/** `inSecret` is for the text of a passage, which holds no others. */
function dialectOf(props: TextProps, inSecret = false): Dialect {
  const { page } = props;
  const secret = inSecret || Boolean(page.target.secret);
  const links = new Map(Object.entries(page.links).map(([name, to]) => [folded(name), to]));
  const tags = new Set(page.tags.map(folded));
  const dice = (formula: string) => (
    <RollButton command={diceCommand(formula)} secret={secret}>
      {formula}
    </RollButton>
  );

  function passage(index: number) {
    // A revealed callout is titled so, which this one isn't yet.
    const text = page.parts[index]?.text.trim().replace(/^[> ]*\[!note\] Revealed\n/, "") ?? "";
    const inner = elementsOf(text, dialectOf(props, true));
    return (
      <Secret page={page} index={index}>
        <span class="secret-words">{inner}</span>
      </Secret>
    );
  }

  function words(written: string, literal: boolean) {
    const text = literal ? written : written.replace(BLOCK_NAME, "");
    const pieces: ComponentChildren[] = [];
    let place = 0;
    for (const found of text.matchAll(SPECIAL)) {
      const [whole, index, marked, tag, formula, footnote] = found;
      let piece: ComponentChildren;
      if (index && !inSecret) piece = passage(Number(index));
      else if (marked)
        piece = literal ? ["==", words(marked, true), "=="] : <mark>{words(marked, false)}</mark>;
      else if (tag && !literal && tags.has(folded(tag))) piece = <TagButton tag={tag} />;
      else if (formula && !literal) piece = dice(formula);
      else if (footnote && !literal) piece = <sup>{footnote}</sup>;
      else continue;
      pieces.push(text.slice(place, found.index), piece);
      place = found.index + whole.length;
    }
    return [...pieces, text.slice(place)];
  }

  function draw(token: MarkedToken, inside: (tokens: Token[]) => ComponentChildren) {
    if (token.type === "heading") {
      // The page's title is the second level of the outline.
      const attributes = {
        dir: "auto",
        "data-anchor": anchorOf(token.text),
        class: `h${token.depth}`,
      };
      return createElement("h3", attributes, inside(token.tokens));
    }
    if (token.type === "table") return <PageTable token={token} secret={secret} inside={inside} />;
    if (token.type === "link" && token.raw.startsWith("[^")) return words(token.raw, false);
    if (token.type === "def" && token.tag[0] === "^") return <p>{words(token.raw, false)}</p>;
    if (token.type === "html" && /^<br ?\/?>$/i.test(token.raw)) return <br />;
    if (token.type === "codespan") {
      const formula = /^dice: *(.+)$/i.exec(token.text)?.[1] ?? (isDice(token.text) && token.text);
      if (formula && formulaIn(formula)) return dice(formula);
      if (formula) return inline(formula, inside);
    }
    const callout = token.type === "blockquote" && calloutIn(token.text);
    if (!callout) return undefined;
    const title = inline(callout.title || titled(callout.kind), inside);
    const body = <div class="callout-body">{inside(tokensOf(callout.body))}</div>;
    return callout.fold ? (
      <details class="callout" data-kind={callout.kind} open={callout.fold === "+"}>
        <summary class="callout-title">{title}</summary>
        {body}
      </details>
    ) : (
      <div class="callout" data-kind={callout.kind}>
        <p class="callout-title">{title}</p>
        {body}
      </div>
    );
  }

  // A page that is shown inside another only links to those that it would show.
  let embeds = props.embedded === undefined ? MOST_EMBEDS : 0;
  function link(link: WikiLink) {
    if (PLACEHOLDER.test(link.raw)) return words(`[[${link.raw}]]`, true);
    const target = links.get(folded(link.name));
    const button = <PageLink {...props} link={link} target={target} secret={secret} />;
    if (!link.embed || !target || !/^(page|npc)$/.test(target.kind) || embeds-- <= 0) return button;
    return (
      <Embed id={target.id} heading={link.heading}>
        {button}
      </Embed>
    );
  }

  return {
    long: true,
    words,
    draw,
    link,
    file: (digest, name) =>
      isPdf(name) ? (
        <Pdf key={digest} digest={digest} name={name} />
      ) : (
        <ShownPicture digest={digest} name={name} />
      ),
  };
}

export function PageText(props: TextProps) {
  const { page, embedded, onMissing } = props;
  // Any change to the journal fetches the page again, and mostly it is as it was.
  const content = JSON.stringify([
    page.target,
    page.readers,
    page.revision,
    page.parts,
    page.links,
  ]);
  return useMemo(() => {
    const dialect = dialectOf(props);
    const [properties, text] = frontMatterOf(withPlaceholders(page.parts));
    return (
      <div class="markdown page-text">
        {properties.length > 0 && embedded === undefined && (
          <dl class="page-properties">
            {properties.map(([name, value], index) => (
              <div key={index}>
                <dt>{name}</dt>
                <dd>{elementsOf(value, dialect)}</dd>
              </div>
            ))}
          </dl>
        )}
        {elementsOf(embedded ? sectionOf(tokensOf(text), embedded) : text, dialect)}
      </div>
    );
  }, [content, embedded, Boolean(onMissing)]);
}
