import { defineConfig } from 'tsdown';

export default defineConfig({
  entry: {
    index: 'src/index.ts',
    cli: 'src/cli/main.ts',
    worker: 'src/run/worker.ts',
    'slurm-job': 'src/run/slurm-job.ts',
  },
  platform: 'node',
  target: 'node20.19',
  fixedExtension: false,
  dts: false,
});
