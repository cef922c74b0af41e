import { memo, useLayoutEffect, useRef, useState, type FunctionComponent, type ReactElement } from 'react';

type Handler = (...args: unknown[]) => unknown;

/**
 * As `memo`, but a new `on…` handler is no change: the newest is called. A playing run renders its panels many times a
 * second, and each control with a tooltip or a popup is a dozen components.
 */
export function steady<Props extends object>(Control: FunctionComponent<Props>): FunctionComponent<Props> {
  const Remembered = memo(Control as FunctionComponent<object>);
  return function Steady(props): ReactElement {
    const newest = useRef(props as Record<string, Handler | undefined>);
    useLayoutEffect(() => {
      newest.current = props as typeof newest.current;
    });
    const [standInFor] = useState(() => {
      const made: Record<string, Handler> = {};
      return (name: string): Handler => (made[name] ??= (...args) => newest.current[name]?.(...args));
    });
    const passed = Object.entries(props).map(([name, value]) => [
      name,
      typeof value === 'function' && /^on[A-Z]/.test(name) ? standInFor(name) : value,
    ]);
    return <Remembered {...Object.fromEntries(passed)} />;
  };
}
