import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['src/**/*.test.ts', 'scripts/**/*.test.ts'],
    // Vitest keeps one core back, which is half of a small machine.
    maxWorkers: '100%',
    testTimeout: 150_000,
    hookTimeout: 150_000,
  },
});
