import { defineConfig } from 'vitest/config';

const NEEDS_ROS = 'src/**/*.ros.test.ts';

export default defineConfig(({ mode }) => ({
  test: {
    include: mode === 'ros' ? [NEEDS_ROS] : ['src/**/*.test.ts', 'scripts/**/*.test.ts', `!${NEEDS_ROS}`],
    // Vitest keeps one core back, which is half of a small machine.
    maxWorkers: '100%',
    testTimeout: 150_000,
    hookTimeout: 150_000,
  },
}));
