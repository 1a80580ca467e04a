import { InvalidArgumentError } from 'commander';

export function number(text: string): number {
  const value = Number(text);
  if (text.trim() === '' || !Number.isFinite(value)) throw new InvalidArgumentError('Give a number, such as 5 or 0.1.');
  return value;
}

/** `a,b`; the option may also be repeated. */
export function list(text: string, earlier: string[] = []): string[] {
  const items = text.split(',').map((item) => item.trim());
  return [...earlier, ...items.filter((item) => item !== '')];
}

export function numbers(text: string, earlier: number[] = []): number[] {
  return [...earlier, ...list(text).map(number)];
}

/** `2019-2021` or `2015,2019-2021`. */
export function years(text: string, earlier: number[] = []): number[] {
  const spans = list(text).flatMap((item) => {
    const [, first, last = first] = /^(\d{4})(?:\s*[-–:]\s*(\d{4}))?$/.exec(item) ?? [];
    if (first === undefined || last < first) throw new InvalidArgumentError('Give years as 2021 or 2019-2021.');
    return Array.from({ length: Number(last) - Number(first) + 1 }, (_, step) => Number(first) + step);
  });
  return [...earlier, ...spans];
}

/** One `name=value`, whose value may hold commas; the option may be repeated. */
export function pair(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const at = text.indexOf('=');
  if (at < 1) throw new InvalidArgumentError('Give it as NAME=VALUE.');
  return { ...earlier, [text.slice(0, at).trim()]: text.slice(at + 1).trim() };
}

/** `a=1,b=2`; the option may also be repeated. */
export function pairs(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  return list(text).reduce((all, item) => pair(item, all), earlier);
}

/** `name=1,2`; the option may be repeated. */
export function choices(text: string, earlier: Record<string, string[]> = {}): Record<string, string[]> {
  return {
    ...earlier,
    ...Object.fromEntries(Object.entries(pair(text)).map(([name, values]) => [name, list(values)])),
  };
}
