import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

function scramble(value: number): number {
  let x = Math.imul(value ^ (value >>> 16), 0x7feb352d);
  x = Math.imul(x ^ (x >>> 15), 0x846ca68b);
  return (x ^ (x >>> 16)) >>> 0;
}

/** A seed that depends only on its parent and its position, so that no result depends on the order of work. */
export function childSeed(seed: number, ...path: readonly (number | string)[]): number {
  const parts = path.flatMap((part) => (typeof part === 'string' ? [...part].map((c) => c.charCodeAt(0)) : part));
  return parts.reduce((hash, part) => scramble(hash ^ scramble(part + 0x9e3779b9)), scramble(seed + 1));
}

export interface Random {
  /** On [0, 1). */
  uniform(): number;
  normal(): number;
  /** An integer from 0 to `count` − 1. */
  below(count: number): number;
  /** 32 random bits, to seed a kernel. */
  bits(): number;
  /** In place. */
  shuffle<List extends number[] | Int32Array>(list: List): List;
}

export function random(seed: number, ...path: readonly (number | string)[]): Random {
  const generator = xoroshiro128plus(childSeed(seed, ...path) | 0);
  const uniform = (): number => uniformFloat64(generator);
  const below = (count: number): number => uniformInt(generator, 0, count - 1);
  // The first draws of a new generator repeat its seed's bits.
  for (let skipped = 0; skipped < 8; skipped++) generator.next();
  return {
    uniform,
    below,
    bits: () => generator.next(),
    normal: () => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform()),
    shuffle(list) {
      for (let at = list.length - 1; at > 0; at--) {
        const other = below(at + 1);
        const item = list[at];
        list[at] = list[other];
        list[other] = item;
      }
      return list;
    },
  };
}
