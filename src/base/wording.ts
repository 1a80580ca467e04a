/** "1,200". */
export function grouped(count: number): string {
  return count.toLocaleString('en-US');
}

/** "1 row", "1,200 rows". */
export function counted(count: number, noun: string, plural: string = `${noun}s`): string {
  return `${grouped(count)} ${count === 1 ? noun : plural}`;
}

/** "a, b, c and 4 more". */
export function listed(items: readonly (string | number)[], most: number = 6): string {
  const shown = items.slice(0, most).join(', ');
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

/** "2019", "2019–2021". */
export function span(years: readonly number[]): string {
  return years.length > 1 ? `${years[0]}–${years.at(-1)}` : String(years[0]);
}

/** `testYears` as `--test-years`. */
export function flagOf(option: string): string {
  return `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}
