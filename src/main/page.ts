/** Serves the window's page from the bundle, and keeps the window on it. */
import { readFile } from 'node:fs/promises';
import { extname, join, sep } from 'node:path';
import { app, protocol, session } from 'electron';

const SCHEME = 'furrow';
const ORIGIN = `${SCHEME}://app`;
export const PAGE_URL = `${ORIGIN}/index.html`;

const BUNDLE_FOLDER = join(import.meta.dirname, '..', 'renderer');

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "worker-src 'self'",
  "font-src 'self' data:",
  "img-src 'self' data: blob:",
  // Monaco positions its lines with inline styles.
  "style-src 'self' 'unsafe-inline'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const CONTENT_TYPES = new Map([
  ['.html', 'text/html; charset=utf-8'],
  ['.js', 'text/javascript; charset=utf-8'],
  ['.css', 'text/css; charset=utf-8'],
  ['.svg', 'image/svg+xml'],
  ['.png', 'image/png'],
  ['.ttf', 'font/ttf'],
  ['.woff2', 'font/woff2'],
]);

/** Must run before the app is ready. */
export function registerScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

export function isOwnPage(url: string): boolean {
  return url.startsWith(`${ORIGIN}/`);
}

export function servePage(): void {
  protocol.handle(SCHEME, ({ url }) => respond(url));

  const { defaultSession } = session;
  // The spell checker would download its dictionaries.
  defaultSession.setSpellCheckerLanguages([]);
  const allowed = (permission: string): boolean => permission === 'clipboard-sanitized-write';
  defaultSession.setPermissionRequestHandler((_contents, permission, answer) => answer(allowed(permission)));
  defaultSession.setPermissionCheckHandler((_contents, permission) => allowed(permission));

  app.on('web-contents-created', (_event, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
    contents.on('will-frame-navigate', (event) => {
      if (event.url !== PAGE_URL) event.preventDefault();
    });
    contents.on('will-attach-webview', (event) => event.preventDefault());
  });
}

async function respond(url: string): Promise<Response> {
  const file = join(BUNDLE_FOLDER, new URL(url).pathname);
  const contentType = CONTENT_TYPES.get(extname(file));
  const servable = isOwnPage(url) && file.startsWith(BUNDLE_FOLDER + sep);
  const body = servable && contentType && (await readFile(file).catch(() => undefined));
  if (!body) return new Response(null, { status: 404 });
  return new Response(body, {
    headers: {
      'Content-Type': contentType,
      'Content-Security-Policy': CONTENT_SECURITY_POLICY,
      'X-Content-Type-Options': 'nosniff',
    },
  });
}
