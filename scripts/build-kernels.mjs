// Compiles kernels/ to WebAssembly and embeds it in a module, so that the package loads no file at run time.
import { writeFileSync } from 'node:fs';
import asc from 'assemblyscript/asc';

let binary;
const flags = '-O3 --noAssert --runtime stub --importMemory --use abort= --enable simd,relaxed-simd --outFile out.wasm';
const { error, stderr } = await asc.main(['kernels/index.ts', ...flags.split(' ')], {
  writeFile: (_name, contents) => {
    binary = contents;
  },
});
if (error) throw new Error(stderr.toString());
const text = `export const kernelsBase64: string = '${Buffer.from(binary).toString('base64')}';\n`;
writeFileSync('src/wasm/binary.generated.ts', text);
