import type { ComponentChildren, VNode } from "preact";
import { expect, test } from "vitest";
import { mayBeMarkedUp } from "./LazyMarkdown";
import { type Dialect, elementsOf } from "./Markdown";

/** Elements in brackets, so that they can't be mistaken for text that looks like HTML. */
function outline(node: ComponentChildren): string {
  if (Array.isArray(node)) return node.map(outline).join("");
  if (!node || typeof node !== "object") return String(node ?? "");
  const { type, props } = node as VNode<{ href?: string }>;
  return `{${type}${props.href ? `=${props.href}` : ""} ${outline(props.children)}}`;
}

test.each([
  ["**Run**, *now* `2d6`", "{p {strong Run}, {em now} {code 2d6}}"],
  ["one\r\ntwo", "{p one{br }two}"],
  ["- rope\n- [x] oil", "{ul {li rope}{li ☑ oil}}"],
  ["Tom & Jo < 3", "{p Tom & Jo < 3}"],
  ["[map](https://example.org/a)", "{p {a=https://example.org/a map}}"],
  ["![map](http://example.org/a.png)", "{p {a=http://example.org/a.png map}}"],
  ["a <b onclick=x>b</b>", "{p a <b onclick=x>b</b>}"],
  ["<script>alert(1)</script>", "<script>alert(1)</script>"],
  ["[x](javascript:alert(1))", "{p [x](javascript:alert(1))}"],
  [
    "[x](data:text/html,hi) [y](#/host/a) [z](//a.b)",
    "{p [x](data:text/html,hi) [y](#/host/a) [z](//a.b)}",
  ],
])("%s", (text, expected) => {
  expect(outline(elementsOf(text))).toBe(expected);
});

test("what is drawn without the parser would come out of it unchanged", () => {
  const marks = [..." \t\n!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~1aż"];
  const texts = marks.flatMap((a) =>
    marks.flatMap((b) => [`${a}${b} go`, `${a} go ${b}`, `go ${a}on${b}`, a + b, a.repeat(3) + b]),
  );
  texts.push("see WWW.example.org", "see http://example.org", "ana@example.org");
  const plain = texts.filter((text) => !mayBeMarkedUp(text));
  expect(plain).toContain('go "on"');
  expect(plain.filter((text) => outline(elementsOf(text)) !== `{p ${text}}`)).toEqual([]);
});

test("a message made of nothing but marks is shown as it was typed", () => {
  for (const text of [">".repeat(10_000), "*a ".repeat(3000), "[".repeat(10_000)]) {
    expect(outline(elementsOf(text))).toBe(text);
  }
});

test("a dialect is given links and stored files, but not those in code", () => {
  const dialect: Dialect = {
    link: ({ name, heading, label }) => `<${name}#${heading}=${label}>`,
    file: (digest, name) => `<${digest.length}:${name}>`,
  };
  const text = `[[A/b_c_#Top]] ![[d|e]] \`[[f]]\` ![g](file:${"0".repeat(64)})`;
  expect(outline(elementsOf(text, dialect))).toBe(
    "{p <A/b_c_#Top=b_c_ › Top> <d#=e> {code [[f]]} <64:g>}",
  );
});
