// The page's own code. Each function is written into the page as its source text, so it may use nothing outside itself.
import type { Listing } from './listing.ts';

function showTips(): void {
  const tip = document.getElementById('tip') as HTMLElement;
  let hovered: { mark: Element; title: Element } | undefined;
  const clear = (): void => {
    hovered?.mark.append(hovered.title);
    hovered?.mark.classList.remove('hovered');
    hovered = undefined;
    tip.hidden = true;
  };
  const follow = ({ target, clientX, clientY }: PointerEvent): void => {
    const mark = target as Element;
    if (mark !== hovered?.mark) {
      clear();
      const title = mark instanceof SVGElement && mark.querySelector(':scope > title');
      if (!title) return;
      // Taken out for now, or the browser would show it too.
      title.remove();
      hovered = { mark, title };
      mark.classList.add('hovered');
      tip.textContent = title.textContent;
      tip.hidden = false;
    }
    const above = clientY - tip.offsetHeight - 14;
    tip.style.left = `${Math.max(4, Math.min(clientX + 12, document.documentElement.clientWidth - tip.offsetWidth - 4))}px`;
    tip.style.top = `${above < 4 ? clientY + 18 : above}px`;
  };
  addEventListener('pointermove', follow);
  addEventListener('pointerdown', follow);
  addEventListener('scroll', clear);
}

function saveFigures(): void {
  const [width, margin] = [460, 16];
  const element = (name: string, attributes: Record<string, string | number>): SVGElement => {
    const made = document.createElementNS('http://www.w3.org/2000/svg', name);
    for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, String(value));
    return made;
  };
  const save = (figure: HTMLElement): void => {
    const sheet = element('svg', { 'font-family': 'Helvetica, Arial, sans-serif', color: '#1d2733' });
    sheet.append(element('rect', { width: '100%', height: '100%', fill: '#fff' }));
    let y = margin;
    const write = (text: string | null | undefined, size: number, weight: number): void => {
      for (const line of text?.match(new RegExp(`\\S.{0,${Math.floor((1.8 * width) / size)}}(?=\\s|$)|\\S+`, 'g')) ??
        []) {
        y += 1.35 * size;
        const attributes = { x: margin, y, 'font-size': size, 'font-weight': weight, fill: '#1d2733' };
        sheet.appendChild(element('text', attributes)).textContent = line;
      }
      y += 6;
    };
    write(figure.querySelector('h3')?.textContent, 15, 700);
    write(figure.querySelector('figcaption p')?.textContent, 12, 400);
    for (const drawing of figure.querySelectorAll<SVGSVGElement>(':scope > svg')) {
      const box = drawing.viewBox.baseVal;
      const height = (width * box.height) / box.width;
      const copy = sheet.appendChild(drawing.cloneNode(true) as SVGElement);
      for (const [key, value] of Object.entries({ x: margin, y, width, height })) copy.setAttribute(key, String(value));
      y += height + 4;
    }
    write(figure.querySelector('footer p')?.textContent, 10, 400);
    write(document.querySelector('.notice')?.textContent, 10, 700);
    sheet.setAttribute('viewBox', `0 0 ${width + 2 * margin} ${Math.ceil(y + margin)}`);
    const link = document.createElement('a');
    link.href = URL.createObjectURL(
      new Blob([new XMLSerializer().serializeToString(sheet)], { type: 'image/svg+xml' }),
    );
    link.download = `${figure.id}.svg`;
    link.click();
  };
  for (const button of document.querySelectorAll<HTMLElement>('.save')) {
    button.hidden = false;
    button.onclick = () => save(button.closest('figure') as HTMLElement);
  }
}

function browseListing(): void {
  const find = <Found extends HTMLElement>(selector: string): Found =>
    document.querySelector(`#listing ${selector}`) as Found;
  const { columns, rows, pageRows }: Listing = JSON.parse(find('script').textContent ?? '');
  const [search, previous, next] = [
    find<HTMLInputElement>('input'),
    find<HTMLButtonElement>('.previous'),
    find<HTMLButtonElement>('.next'),
  ];
  const headings = [...find('thead tr').children];
  const collator = new Intl.Collator('en', { numeric: true });
  const formats = columns.map(
    ({ digits }) => new Intl.NumberFormat('en-US', { minimumFractionDigits: digits, maximumFractionDigits: digits }),
  );
  let [sorted, first] = [rows, 0];
  const show = (from: number): void => {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const found = sorted.filter((row) => {
      const text =
        words.length > 0
          ? row
              .filter((cell) => typeof cell === 'string')
              .join(' ')
              .toLowerCase()
          : '';
      return words.every((word) => text.includes(word));
    });
    const shown = found.slice(from, from + pageRows);
    const body = find<HTMLTableSectionElement>('tbody');
    body.replaceChildren();
    for (const row of shown) {
      const line = body.insertRow();
      for (const [at, value] of row.entries()) {
        const text = typeof value === 'number' ? formats[at].format(value).replace('-', '−') : (value ?? '–');
        Object.assign(line.insertCell(), { textContent: text, className: headings[at].className });
      }
    }
    first = from;
    const [start, end, all] = [from + 1, from + shown.length, found.length].map((count) =>
      count.toLocaleString('en-US'),
    );
    find('output').textContent = found.length > 0 ? `Rows ${start}–${end} of ${all}` : 'No row matches';
    previous.disabled = from === 0;
    next.disabled = from + pageRows >= found.length;
  };
  for (const [at, heading] of headings.entries()) {
    heading.addEventListener('click', () => {
      const sign = heading.getAttribute('aria-sort') === 'ascending' ? -1 : 1;
      for (const other of headings) other.removeAttribute('aria-sort');
      heading.setAttribute('aria-sort', sign > 0 ? 'ascending' : 'descending');
      sorted = rows.toSorted(({ [at]: a }, { [at]: b }) => {
        if (a === null || b === null) return Number(a === null) - Number(b === null);
        return sign * (typeof a === 'number' ? a - Number(b) : collator.compare(a, String(b)));
      });
      show(0);
    });
  }
  search.oninput = () => show(0);
  previous.onclick = () => show(first - pageRows);
  next.onclick = () => show(first + pageRows);
  for (const control of [search, previous, next]) control.hidden = false;
  show(0);
}

export const SCRIPT: string = [showTips, saveFigures, browseListing].map((part) => `(${part})();`).join('\n');
