import type { Command } from 'commander';
import type { MethodDescription } from '../../commands/methods.ts';
import { action } from '../action.ts';
import { paragraphs, textTable } from '../text-table.ts';

function detail({ name, summary, settings, presets }: MethodDescription): string {
  const changes = (values: object): string =>
    Object.entries(values)
      .map((entry) => entry.join('='))
      .join(' ') || 'the defaults';
  return paragraphs(
    `${name}: ${summary}`,
    settings.length > 0 &&
      textTable(
        [
          ['setting', 'default', ''],
          ...settings.map((setting) => [setting.name, String(setting.default ?? ''), setting.description]),
        ],
        'left',
      ),
    Object.entries(presets).map(([preset, values]) => `--preset ${preset}: ${changes(values)}`),
  );
}

export function addMethodsCommand(program: Command): void {
  const command = program
    .command('methods')
    .description("list the methods, or one method's settings")
    .argument('[name]', 'a method');
  action<[string | undefined], object>(command, async ([only]) => {
    const found = await (await import('../../commands/methods.ts')).methods(only);
    const overview = paragraphs(
      textTable(
        found.map(({ name, family, summary }) => [name, family, summary]),
        'left',
      ),
      'For its settings: yieldbridge methods NAME',
    );
    return { text: only === undefined ? overview : detail(found[0]), json: found };
  });
}
