/** Loaded into a program that runs on Furrow's own Node, so that it can import `furrow/program` from any folder. */
import { registerHooks } from 'node:module';

const EXTENSION = import.meta.url.endsWith('.ts') ? 'ts' : 'js';
const url = new URL(`program-client.${EXTENSION}`, import.meta.url).href;

registerHooks({
  resolve: (specifier, context, next) => next(specifier === 'furrow/program' ? url : specifier, context),
});
