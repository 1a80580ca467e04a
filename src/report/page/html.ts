/** Markup that is safe as it stands. Anything else that is put into `html` is text, and is escaped. */
export interface Html {
  readonly markup: string;
}

export type Content = Html | string | number | false | undefined | readonly Content[];

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

function markupOf(content: Content): string {
  if (content === false || content === undefined) return '';
  if (typeof content !== 'object') return String(content).replace(/[&<>"]/g, (mark) => ENTITIES[mark]);
  return 'markup' in content ? content.markup : content.map(markupOf).join('');
}

export function html(parts: TemplateStringsArray, ...contents: readonly Content[]): Html {
  return { markup: parts.reduce((markup, part, at) => markup + markupOf(contents[at - 1]) + part) };
}

/** Data for the page's script. With no `<` in it, no text can close the element. */
export function jsonBlock(id: string, data: unknown): Html {
  const markup = JSON.stringify(data).replaceAll('<', '\\u003c');
  return html`<script type="application/json" id="${id}">${{ markup }}</script>`;
}
