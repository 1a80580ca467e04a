// Runs each page of the manual in an empty folder: its sh and js blocks in order, after writing its named csv blocks.
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { CLI, scratch } from '../support/cli.ts';
import { describeReal, realData } from '../support/real-data.ts';

const ROOT = resolve(import.meta.dirname, '../..');
const PAGES = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];
const textOf = (page) => readFileSync(join(ROOT, page), 'utf8');
const blocksOf = (page) =>
  [...textOf(page).matchAll(/^```(sh|js|csv) ?(.*)\n([\s\S]*?)^```/gm)]
    .map(([, kind, name, text]) => ({ kind, name, text }))
    .filter(({ kind, text }) => kind !== 'sh' || text.startsWith('yieldbridge'));

async function follow(page) {
  const cwd = scratch();
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/yieldbridge'));
  const env = { ...process.env, DATA: realData(''), NODE: process.execPath, CLI };
  const run = (program, ...args) => promisify(execFile)(program, args, { cwd, env });
  for (const { kind, name, text } of blocksOf(page)) {
    if (kind === 'csv') writeFileSync(join(cwd, name), text);
    if (kind === 'js') await run(process.execPath, '--input-type=module', '-e', text);
    if (kind === 'sh') await run('bash', '-ec', `yieldbridge() { "$NODE" "$CLI" "$@"; }\n${text}`);
  }
  expect(readdirSync(cwd).length).toBeGreaterThan(1);
}

const runnable = PAGES.filter((page) => blocksOf(page).length > 0);
const needsData = (page) => blocksOf(page).some(({ text }) => text.includes('$DATA'));

it.each(runnable.filter((page) => !needsData(page)))('%s runs', follow);
describeReal('recipes on real data', () => it.each(runnable.filter(needsData))('%s runs', follow));

it.each(PAGES)('%s links to pages and headings that exist', (page) => {
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w\- ]/g, '')
      .replaceAll(' ', '-');
  const broken = [...textOf(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    if (!existsSync(join(ROOT, target))) return true;
    return anchor && ![...textOf(target).matchAll(/^#+ (.*)/gm)].some(([, heading]) => anchorOf(heading) === anchor);
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
