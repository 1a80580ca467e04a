import type { Command } from 'commander';

export function addTableCommand(_program: Command): void {}
