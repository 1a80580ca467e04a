import { join } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { ROOT } from './source-files.ts';

function exportedNames() {
  const entry = join(ROOT, 'src/index.ts');
  const options = { module: ts.ModuleKind.NodeNext, noLib: true, types: [] };
  // Names need no package's types, which take seconds to read.
  const fileExists = (path) => !path.includes('node_modules') && ts.sys.fileExists(path);
  const program = ts.createProgram([entry], options, { ...ts.createCompilerHost(options), fileExists });
  const checker = program.getTypeChecker();
  return checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry))).map(({ name }) => name);
}

// Removing or renaming a line breaks users' programs. After a deliberate change: npx vitest run test/release -u
test("the library's exported names", async () => {
  const values = Object.keys(await import('../../dist/index.js'));
  const types = exportedNames().filter((name) => !values.includes(name));
  const lines = [...values.sort(), ...types.sort().map((name) => `type ${name}`)];
  await expect(`${lines.join('\n')}\n`).toMatchFileSnapshot('exports.txt');
});
