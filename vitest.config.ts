import { defineConfig } from 'vitest/config';

const NEEDS_ROS = 'src/**/*.ros.test.ts';

/** These change what a whole process shares: its modules, its folder, or the folders that it trusts. */
const APART = [
  'scripts/**/*.test.ts',
  'src/{cli,main,preload}/*.test.ts',
  'src/host/{programs,service}/**/*.test.ts',
  'src/host/run/new-part.test.ts',
  'src/renderer/{model,shell,panels}/**/*.test.ts',
];

const PROJECTS = [
  { name: 'apart', include: APART, exclude: [NEEDS_ROS] },
  // The rest share their processes, so the core is loaded and optimised once, and not for each file.
  {
    name: 'together',
    include: ['src/**/*.test.ts'],
    exclude: [...APART, NEEDS_ROS],
    isolate: false,
    experimental: { nodeLoader: false },
  },
];

export default defineConfig(({ mode }) => ({
  test: {
    // Vitest keeps one core back, which is half of a small machine.
    maxWorkers: '100%',
    testTimeout: 150_000,
    hookTimeout: 150_000,
    restoreMocks: true,
    unstubEnvs: true,
    ...(mode === 'ros'
      ? { include: [NEEDS_ROS] }
      : {
          // Node loads the source itself, as it does for a worker thread. Vite would make each imported name a getter.
          experimental: { viteModuleRunner: false },
          projects: PROJECTS.map((test) => ({ extends: true as const, test })),
        }),
  },
}));
